// Which NVRTC the backend cuda takes, how it gets shared memory, and how it keeps clear of
// ptxas's faults.

#include <crosslane/crosslane.hpp>

#include <cstdlib>
#include <map>

#include "backends/common/ptx/mending.hpp"
#include "tests/backends/drivers/mock_cuda.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::cuda_driver {
namespace {

/// CUDA_HOME names NVRTC 13.7, and CUDA_PATH 12.7.
struct TwoToolkits {
  TwoToolkits() {
    setenv("CUDA_HOME", CROSSLANE_MOCK_TOOLKITS "/cuda-13", 1);
    setenv("CUDA_PATH", CROSSLANE_MOCK_TOOLKITS "/cuda-12", 1);
  }
  ~TwoToolkits() { mock_cuda::state() = {}; }

  static std::string compiler_for(int driver, int capability) {
    mock_cuda::state() = {driver, capability};
    try {
      const DeviceInfo info = Device::open("cuda").info();
      return info.compiler + " " + info.compiler_options;
    } catch (const UnavailableError& error) {
      return error.what();
    }
  }
};

TEST_CASE_FIXTURE(TwoToolkits, "cuda takes the first NVRTC that suits the driver and the card") {
  CHECK(compiler_for(13000, 90) == "NVRTC 13.7 -arch=sm_90");
  CHECK(compiler_for(12020, 90) == "NVRTC 12.7 -arch=sm_90");
  CHECK(compiler_for(13000, 61) == "NVRTC 12.7 -arch=sm_61");
  CHECK(compiler_for(13070, 130) == "NVRTC 13.7 -arch=compute_120");
  CHECK(compiler_for(13000, 130) == "NVRTC 12.7 -arch=compute_120");
  CHECK(Device::for_target("cuda", "sm_61").info().compiler == "NVRTC 12.7");
}

TEST_CASE_FIXTURE(TwoToolkits, "cuda says what is wrong with each NVRTC") {
  const std::string old_driver = compiler_for(10020, 61);
  check_mentions(old_driver, "NVRTC 12.7 is too new for the driver, which is that of CUDA 10.2");
  check_mentions(old_driver, "NVRTC 13.7 does not compile for compute capability 6.1");
  check_mentions(usage_error([] { static_cast<void>(Device::for_target("cuda", "sm_7")); }),
                 "NVRTC 12.7 does not know the architecture \"sm_7\"; it knows sm_61, sm_75");
}

TEST_CASE_FIXTURE(TwoToolkits, "cuda takes no machine code that shows the fault with selects") {
  const auto binary_of = [](const char* name) {
    const Device device = Device::for_target("cuda", "sm_90");
    const Kernel kernel{name, [](Out<int> x) { x[item()] = 1; }};
    device.launch(kernel, 1, device.buffer<int>(1));
    return device.compiled_kernels().at(0).binary;
  };
  const std::string sound = binary_of("sound");
  CHECK(sound.starts_with("\177ELF"));
  CHECK(binary_of("struck") == sound);
}

TEST_CASE("negations beside minima and maxima are spelt out in PTX, which NVRTC can take again") {
  const std::string negating = ".version 9.0\n.address_size 64\n// \"a\"\n\tneg.s32 \t%r5, %r2;\n";
  CHECK_FALSE(ptx::may_lose_negation(negating));
  CHECK(ptx::may_lose_negation(negating + "\tmax.s32 \t%r6, %r3, %r5;\n"));
  const std::string source = ptx::as_cuda_source(ptx::with_safe_negations(negating));
  check_mentions(source, R"(ret; }\n// \"a\"\n)");
  check_mentions(source, "not.b32 xl_not, %r2; add.s32 \t%r5, xl_not, 1; }");
}

TEST_CASE_FIXTURE(TwoToolkits, "cuda has the shared memory of the card, or of the architecture") {
  for (const int bytes : {0, 99 * 1024}) {
    mock_cuda::state().most_shared_bytes = bytes;
    const Traits traits = Device::open("cuda").traits();
    CHECK(traits.max_shared_bytes == std::max(bytes, 49152));
    CHECK(traits.preferred_shared_bytes() == 49152);
  }
  const std::map<std::string, int> kibibytes{
      {"", 48}, {"sm_61", 48}, {"sm_75", 64}, {"sm_90", 227}, {"compute_120", 99}};
  for (const auto& [architecture, most] : kibibytes)
    CHECK(Device::for_target("cuda", architecture).traits().max_shared_bytes == 1024 * most);
}

TEST_CASE_FIXTURE(TwoToolkits, "cuda asks for dynamic shared memory only beyond 48 KiB") {
  const Device device = Device::open("cuda");
  const Kernel kernel{"staged", [](Out<int> out, Fixed<int> bytes) {
                        const Group group(32);
                        const Shared<int> staged(bytes / 4);
                        staged[group.item()] = group.item();
                        group.barrier();
                        out[item()] = staged[31 - group.item()];
                      }};
  for (const auto& [bytes, dynamic] : {std::pair(49152, 0), std::pair(49156, 49168)}) {
    device.launch(kernel, 32, device.buffer<int>(32), bytes);
    CHECK(mock_cuda::state().allowed_bytes == dynamic);
    CHECK(mock_cuda::state().launched_bytes == dynamic);
    const std::string source = device.compiled_kernels().back().source;
    CHECK((source.find("extern __shared__") != std::string::npos) == (dynamic > 0));
  }
}

template <class T, class Body>
bool is_guarded(Body body) {
  const Device device = Device::for_target("cuda");
  const Kernel kernel{"choice", [&](InOut<T> x, Value<T> a) {
                        x[item()] = body(Value<T>(x[item()]), Value<T>(a + a * a), a);
                      }};
  device.launch(kernel, 1, device.buffer<T>(1), T{1});
  const std::string source = device.compiled_kernels().at(0).source;
  return source.find("own_", source.find("xl_choice")) != std::string::npos;
}

TEST_CASE_TEMPLATE("a shared sum is guarded wherever items choose it by themselves", T,
                   std::uint8_t, int, std::int64_t, float, double) {
  CHECK(is_guarded<T>([](auto own, auto sum, auto) { return select(own > 3, sum, own); }));
  CHECK(is_guarded<T>([](auto own, auto sum, auto) { return max(own, sum); }) !=
        std::is_same_v<T, int>);
  CHECK(is_guarded<T>([](auto own, auto sum, auto) {
    Var chosen = sum;
    if_(own > 3, [&] { chosen = own; });
    return Value<T>(chosen);
  }));
  CHECK_FALSE(is_guarded<T>([](auto own, auto sum, auto a) { return select(a > 3, sum, own); }));
  CHECK_FALSE(is_guarded<T>([](auto own, auto, auto a) { return select(own > 3, a, own); }));
}

}  // namespace
}  // namespace crosslane::testing::cuda_driver
