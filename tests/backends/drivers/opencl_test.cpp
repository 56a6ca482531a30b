// What the backend opencl gives each driver. It finds the devices once, so the first case is first.

#include <crosslane/crosslane.hpp>

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <span>

#include "tests/backends/drivers/mock_cuda.hpp"
#include "tests/backends/drivers/mock_opencl.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::opencl_drivers {
namespace {

using mock_opencl::Driver;

Device open(Driver driver) { return Device::open("opencl:" + std::to_string(driver)); }

/// The options with which the driver builds a kernel that does `work`, and then its source.
std::string build_of(Driver driver, const std::function<void(const InOut<float>&)>& work) {
  // A constant that no earlier run has left in the cache.
  const auto stamp = std::chrono::system_clock::now().time_since_epoch().count();
  const Kernel kernel{"work", [&](InOut<float> x, Out<std::int64_t> mark) {
                        work(x);
                        mark[0] = stamp;
                      }};
  const Device device = open(driver);
  device.launch(kernel, 1, device.buffer<float>(4), device.buffer<std::int64_t>(1));
  return mock_opencl::state().options + "\n" + device.compiled_kernels().at(0).source;
}

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

TEST_CASE("PoCL's method is chosen without touching the list that other threads may be reading") {
  unsetenv("POCL_WORK_GROUP_METHOD");
  // The C library frees or extends a list of its own making.
  setenv("CROSSLANE_TEST_VARIABLE", "kept", 1);
  std::size_t count = 0;
  while (environ[count] != nullptr) ++count;
  const std::span list(environ, count + 1);
  const std::vector before(list.begin(), list.end());
  check_mentions(open(Driver::pocl_5).info().compiler, "(cbs)");
  CHECK(std::ranges::equal(list, before));
  CHECK(std::getenv("POCL_WORK_GROUP_METHOD") == std::string("cbs"));
  CHECK(std::getenv("CROSSLANE_TEST_VARIABLE") == std::string("kept"));
}

TEST_CASE("devices that can build no kernel are left out, and integrated GPUs come after cards") {
  std::vector<int> order;
  for (const DeviceInfo& info : list_devices().devices) {
    if (info.backend == "opencl") order.push_back(info.index);
  }
  CHECK(order == std::vector<int>{Driver::rusticl, Driver::amd, Driver::nvidia, Driver::oclgrind,
                                  Driver::intel, Driver::pocl_5});
  CHECK(Device::open("opencl:gpu").info().index == Driver::rusticl);
  CHECK_THROWS_AS(open(Driver::clover), UnavailableError);
}

TEST_CASE("auto prefers a card of a later backend to an integrated GPU") {
  setenv("CUDA_HOME", CROSSLANE_MOCK_TOOLKITS "/cuda-13", 1);
  CHECK(Device::open("auto").info().backend == "cuda");
  mock_cuda::state().is_integrated = true;
  const DeviceInfo chosen = Device::open("auto").info();
  mock_cuda::state() = {};
  CHECK(chosen.backend != "cuda");
  CHECK(chosen.kind == DeviceKind::gpu);
  CHECK_FALSE(chosen.integrated);
}

TEST_CASE("a fence for the device is the driver's own, or the kernel is refused") {
  const auto fenced = [](const InOut<float>& x) { Atomic(x[0], Order::release).store(1); };
  for (const auto& known : {std::pair(Driver::amd, "-cl-std=CL2.0"),
                            {Driver::intel, "-cl-std=CL3.0"},
                            {Driver::pocl_5, "-cl-std=CL3.0"}}) {
    const std::string build = build_of(known.first, fenced);
    check_mentions(build, known.second);
    check_mentions(build, "memory_scope_device");
  }
  check_mentions(build_of(Driver::nvidia, fenced), "membar.gl");
  CHECK_THROWS_WITH_AS(build_of(Driver::rusticl, fenced), doctest::Contains("needs Scope::group"),
                       UnavailableError);
  const auto within_group = [](const InOut<float>& x) {
    Atomic(x[0], Order::release, Scope::group).store(1);
  };
  check_mentions(build_of(Driver::rusticl, within_group), "-cl-std=CL1.2");
}

TEST_CASE("PTX, native functions and the optimiser are used only where they are known to work") {
  for (const Driver driver : {Driver::intel, Driver::rusticl, Driver::amd, Driver::nvidia,
                              Driver::pocl_5, Driver::oclgrind}) {
    const std::string build = build_of(
        driver, [](const InOut<float>& x) { x[0] = fast::exp(fast::sqrt(Value<float>(x[1]))); });
    INFO(build);
    CHECK_EQ(has(build, "sqrt.approx"), driver == Driver::nvidia);
    CHECK_EQ(has(build, "native_exp"),
             driver == Driver::amd || driver == Driver::nvidia || driver == Driver::pocl_5);
    CHECK_EQ(has(build, "-cl-opt-disable"), driver == Driver::oclgrind);
  }
}

TEST_CASE("opencl splits a launch of 2^32 items") {
  const Kernel mark{"mark", [](Out<std::int64_t> y) { y[0] = item(); }};
  const Device device = open(Driver::amd);
  constexpr std::size_t limit = std::size_t{1} << 32U;
  mock_opencl::state() = {};
  device.launch(mark, limit, device.buffer<std::int64_t>(1));
  CHECK(mock_opencl::state().items_along_x == std::vector<std::size_t>{limit - 256, 256});
}

}  // namespace
}  // namespace crosslane::testing::opencl_drivers
