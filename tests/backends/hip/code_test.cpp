// What the real compilers make of our source for AMD's GPUs, and what the report says of it.

#include <crosslane/crosslane.hpp>

#include <unistd.h>

#include <sstream>

#include "core/support/process.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing::amd_code {
namespace {

struct Target {
  std::string backend;
  std::string architecture;
};

/// Prepares a kernel whose arguments are buffers of the types `T`.
template <class... T, class Signature>
CompiledKernel compiled(const Kernel<Signature>& kernel, const Target& target,
                        Math math = Math::standard) {
  const auto device = Device::for_target(target.backend, target.architecture, {.math = math});
  device.launch(kernel, 1024, device.buffer<T>(1024)...);
  return device.compiled_kernels().at(0);
}

/// Passes over a target whose compiler is not installed, saying so.
void for_each_target(const std::vector<Target>& targets,
                     const std::function<void(const Target&)>& test) {
  for (const Target& target : targets) {
    INFO(target.backend, " for ", target.architecture);
    try {
      static_cast<void>(Device::for_target(target.backend, target.architecture));
    } catch (const UnavailableError& error) {
      skip(error.what());
      continue;
    }
    test(target);
  }
}

const std::vector<Target> amd_targets{
    {"hip", "gfx90a"}, {"hip", "gfx1030"}, {"opencl", "gfx90a"}, {"opencl", "gfx1030"}};

const bool has_disassembler = access(CROSSLANE_LLVM_OBJDUMP, X_OK) == 0;

/// By default, the symbols and the instructions.
std::string listing_of(const CompiledKernel& kernel, const Target& target,
                       std::vector<std::string> options = {"-t", "-d"}) {
  const support::TemporaryFolder folder;
  options.insert(options.begin(), {CROSSLANE_LLVM_OBJDUMP, "--mcpu=" + target.architecture,
                                   folder.write("code", kernel.binary)});
  const auto listed = support::run_process(options);
  REQUIRE_MESSAGE(listed.succeeded, listed.output);
  return listed.output;
}

/// The modes for both sizes of float are the low half of byte 50 of the kernel's descriptor.
bool keeps_denormals(const CompiledKernel& kernel, const Target& target) {
  const std::string dump = listing_of(kernel, target, {"-s", "-j", ".rodata"});
  std::istringstream lines(dump.substr(dump.find(".rodata:")));
  std::string line;
  for (int heading_and_rows = 0; heading_and_rows < 5; ++heading_and_rows)
    std::getline(lines, line);
  std::string address;
  std::string bytes_48_to_51;
  std::istringstream(line) >> address >> bytes_48_to_51;
  return bytes_48_to_51.at(5) == 'f';
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

template <class T>
Value<T> use_functions(const Value<T>& x, const Value<T>& y) {
  if constexpr (std::is_integral_v<T>) {
    return cast<T>(popcount(x)) + cast<T>(countl_zero(x)) + multiply_high(x, y) + x / y;
  } else {
    return sqrt(x) + rsqrt(x) + floor(x) + ceil(x) + trunc(x) + rint(x) + exp(x) + exp2(x) +
           log(x) + log2(x) + sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + tanh(x) +
           atan2(x, y) + pow(x, y) + fmod(x, y) + fma(x, y, x) + copysign(x, y) + expm1(x) +
           log1p(x) + log10(x) + sinh(x) + cosh(x) + cbrt(x) + erf(x) + erfc(x) + lgamma(x) +
           hypot(x, y) + fast::divide(x, y) + fast::sqrt(y) + fast::rsqrt(y) + fast::exp(y) +
           fast::log(y) + fast::sin(y) + fast::cos(y);
  }
}

template <class T>
void use_everything(const Group& group, const InOut<T>& data) {
  const Shared<T> shared(group.size());
  const std::array<T, 3> constants{1, 2, 3};
  const Value<T> x = data[group.item()];
  shared[group.item()] = use_functions<T>(x, Table<T>(constants)[group.item() % 3]);
  group.barrier();
  for (const Atomic<T>& place : {Atomic(data[0], Order::acquire_release),
                                 Atomic(shared[0], Order::acquire_release, Scope::group)}) {
    place.add(place.compare_exchange(place.load(), place.exchange(x)));
    if constexpr (std::is_integral_v<T>)
      place.min(place.max(place.bit_and(place.bit_or(place.bit_xor(3)))));
  }
  group.barrier();
  data[group.item()] = group.subgroup().shuffle(Value<T>(shared[group.item()]), 5) +
                       cast<T>(group.subgroup().ballot(x > 1));
}

TEST_CASE("every operation compiles for AMD, and leaves no symbol undefined") {
  using std::int64_t, std::uint64_t;
  const Kernel everything{"everything", [](InOut<int> a, InOut<unsigned> b, InOut<int64_t> c,
                                           InOut<uint64_t> d, InOut<float> e, InOut<double> f) {
                            const Group group(128);
                            use_everything(group, a);
                            use_everything(group, b);
                            use_everything(group, c);
                            use_everything(group, d);
                            use_everything(group, e);
                            use_everything(group, f);
                          }};
  for_each_target(amd_targets, [&](const Target& target) {
    const auto kernel =
        compiled<int, unsigned, int64_t, uint64_t, float, double>(everything, target);
    REQUIRE(kernel.resources);
    if (has_disassembler) CHECK_FALSE(has(listing_of(kernel, target), "*UND*"));
  });
}

TEST_CASE("AMD's GPUs round a product to float, and then to half") {
  const Kernel product{"product", [](InOut<half> x, In<float> y) { x[item()] *= y[item()]; }};
  for_each_target({{"hip", "gfx90a"}, {"hip", "gfx1030"}}, [&](const Target& target) {
    const auto kernel = compiled<half, float>(product, target);
    REQUIRE(kernel.resources);
    if (!has_disassembler) return;
    CHECK(has(listing_of(kernel, target), "v_cvt_f16_f32"));
    CHECK_FALSE(has(listing_of(kernel, target), "mixlo"));
  });
}

TEST_CASE("a fence for the device, and no other, makes AMD's GPUs drop their first cache") {
  if (!has_disassembler) {
    skip("it needs llvm-objdump, of the package llvm-19");
    return;
  }
  for_each_target(amd_targets, [&](const Target& target) {
    for (const Scope scope : {Scope::group, Scope::device}) {
      const Kernel fenced{"fenced", [scope](InOut<int> x) {
                            x[item()] = 1;
                            fence(scope);
                            x[item()] = x[0];
                          }};
      const std::string code = listing_of(compiled<int>(fenced, target), target);
      CHECK_EQ(has(code, "buffer_wbinvl1") || has(code, "buffer_gl1_inv"), scope == Scope::device);
    }
  });
}

TEST_CASE("exact math on AMD fuses nothing, divides and takes roots in full, and keeps denormals") {
  if (!has_disassembler) {
    skip("it needs llvm-objdump, of the package llvm-19");
    return;
  }
  const Kernel sums{"sums", [](InOut<float> x, InOut<double> y) {
                      x[0] = x[1] * x[2] + x[3];
                      y[0] = y[1] * y[2] - y[3];
                    }};
  const Kernel quotients{"quotients", [](InOut<float> x, InOut<double> y) {
                           x[0] = x[1] / x[2];
                           y[0] = y[1] / y[2];
                         }};
  const Kernel root{"root", [](InOut<float> x) { x[0] = sqrt(Value<float>(x[1])); }};
  for_each_target(amd_targets, [&](const Target& target) {
    CHECK(has(listing_of(compiled<float, double>(sums, target), target), "v_fma"));
    const CompiledKernel exact = compiled<float, double>(sums, target, Math::exact);
    const std::string code = listing_of(exact, target);
    for (const char* fused : {"v_fma", "v_pk_fma", "v_mac_f", "v_mad_f"})
      CHECK_FALSE(has(code, fused));
    CHECK(keeps_denormals(exact, target));
    const std::string divided =
        listing_of(compiled<float, double>(quotients, target, Math::exact), target);
    check_mentions(divided, "v_div_fixup_f32");
    check_mentions(divided, "v_div_fixup_f64");
    // The hardware's root alone may be one step off; a correction looks at the residual.
    check_mentions(listing_of(compiled<float>(root, target, Math::exact), target), "v_fma");
  });
}

TEST_CASE("hip's square root is correctly rounded wherever the hardware's is within one step") {
  const Kernel any{"any", [](Out<float> x) { x[0] = 1; }};
  const std::string source = compiled<float>(any, {"hip", ""}).source;
  const std::size_t first = source.find("inline float rounded_sqrt");
  const support::TemporaryFolder folder;
  const std::string program = folder.write("root.cpp", R"(
#define __uint_as_float(x) __builtin_bit_cast(float, x)
#define __float_as_uint(x) __builtin_bit_cast(unsigned, x)
#define fmaf __builtin_fmaf
int step;
float __builtin_amdgcn_sqrtf(float x) {
  const float root = __builtin_sqrtf(__builtin_isnormal(x) || !__builtin_isfinite(x) ? x : x * 0);
  return __builtin_isnormal(root) ? __uint_as_float(__float_as_uint(root) + step) : root;
}
)" + source.substr(first, source.find("extern") - first) + R"(
bool is_right(unsigned bits) {
  const float ours = rounded_sqrt(__uint_as_float(bits));
  const float root = __builtin_sqrtf(__uint_as_float(bits));
  return __float_as_uint(ours) == __float_as_uint(root) || (ours != ours && root != root);
}
int main() {
  for (step = -1; step <= 1; ++step) {
    for (unsigned long bits = 0; bits >> 32 == 0; bits += 1021) if (!is_right(bits)) return 1;
    for (unsigned exponent = 0; exponent < 512; ++exponent)
      for (int by = -2; by <= 2; ++by) if (!is_right((exponent << 23) + by)) return 1;
  }
})");
  const auto built = support::run_process(
      {CROSSLANE_BUILD_COMPILER, "-O1", "-w", program, "-o", folder.path_of("root")});
  REQUIRE_MESSAGE(built.succeeded, built.output);
  CHECK(support::run_process({folder.path_of("root")}).succeeded);
}

TEST_CASE("the report shows spills, private arrays, shared memory and what they do to occupancy") {
  const Kernel staged{"staged", [](InOut<float> x) {
                        const Group group(256);
                        const Shared<float> tile(10 * 1024);
                        tile[cast<int>(x[group.item()])] = 1;
                        group.barrier();
                        x[group.item()] = tile[group.item()];
                      }};
  const Kernel indexed{"indexed", [](InOut<int> x) {
                         const Private<int> counts(300);
                         for (const auto k : range(300)) counts[x[k]] = k;
                         x[item()] = counts[x[item()]];
                       }};
  const Kernel crowded{"crowded", [](InOut<double> x) {
                         const Group group(256);
                         std::vector<Var<double>> sums;
                         sums.reserve(300);
                         for (int i = 0; i < 300; ++i) sums.emplace_back(x[group.item() + i]);
                         for (const auto k : range(x.size())) {
                           sums[0] += x[k];
                           for (std::size_t i = 1; i < sums.size(); ++i) sums[i] *= sums[i - 1];
                         }
                         x[group.item()] = sums.back();
                       }};
  // Groups of 40 KiB: one in gfx90a's 64 KiB, three in gfx1030's 128, and five in sm_90's 228.
  const std::array<std::pair<Target, double>, 3> cases{{{{"hip", "gfx90a"}, 1 * 4 / 32.0},
                                                        {{"opencl", "gfx1030"}, 3 * 8 / 64.0},
                                                        {{"cuda", "sm_90"}, 5 * 8 / 64.0}}};
  for (const auto& known : cases) {
    for_each_target({known.first}, [&](const Target& target) {
      for (const char* pass : {"compiled", "from the cache"}) {
        INFO(std::string(pass));
        const KernelResources tile = compiled<float>(staged, target).resources.value();
        CHECK(tile.group_size == 256);
        CHECK(tile.shared_bytes == 40 * 1024);
        CHECK(tile.private_bytes == 0);
        CHECK(tile.occupancy == known.second);
      }
      const KernelResources array = compiled<int>(indexed, target).resources.value();
      CHECK(array.private_bytes >= 1200);
      CHECK(array.spilled_bytes == 0);
      const KernelResources full = compiled<double>(crowded, target).resources.value();
      CHECK(full.spilled_bytes >= 4 * (600 - full.registers));
      // NVIDIA's assembler prefers many groups where it must spill anyway.
      if (target.backend == "cuda") return;
      CHECK(full.registers >= 255);
      CHECK(full.occupancy <= 0.25);
    });
  }
}

TEST_CASE("newer cards compile, or the compiler is said to be too old; other names are refused") {
  const Kernel width{"width", [](Out<int> x) { x[0] = 7000 + traits().subgroup_width; }};
  for_each_target(
      {{"hip", "gfx942"}, {"hip", "gfx1100"}, {"opencl", "gfx942"}}, [&](const Target& target) {
        try {
          const CompiledKernel kernel = compiled<int>(width, target);
          CHECK(kernel.resources.value().occupancy == 1.0);
          if (target.backend == "hip")
            check_mentions(kernel.source, target.architecture == "gfx942" ? "7064" : "7032");
        } catch (const UnavailableError& error) {
          check_mentions(error.what(), "is too old for " + target.architecture + ";");
        }
      });
  for (const char* backend : {"hip", "opencl"}) {
    for (const char* name : {"sm_90", "gfx", "gfx90a -O0", "gfx90a:xnack", "GFX90A"})
      check_mentions(usage_error([&] { Device::for_target(backend, name); }), name);
  }
}

}  // namespace
}  // namespace crosslane::testing::amd_code
