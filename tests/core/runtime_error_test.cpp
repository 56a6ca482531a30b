// Launches, views and device names that are refused.

#include "tests/core/common.hpp"

namespace core_tests {
namespace {

struct Copying {
  xl::Device device = xl::Device::open("check");
  xl::Buffer<int> x = device.buffer(std::vector<int>{1, 2, 3, 4, 5, 6, 7, 8});
  xl::Kernel<void(xl::Out<int>, xl::In<int>)> kernel{
      "copy", [](xl::Out<int> to, xl::In<int> from) { to[xl::item()] = from[xl::item()]; }};

  /// `size` carries the line of the call.
  void check_launch_refused(const std::string& cause, const xl::LaunchSize& size,
                            const xl::View<int>& to, const xl::View<int>& from) const {
    const std::string error = usage_error([&] { device.launch(kernel, size, to, from); });
    check_mentions(error,
                   "kernel \"copy\" on " + device.info().id + ": " + file_and_line(size.where));
    check_mentions(error, cause);
  }
};

TEST_CASE_FIXTURE(Copying, "runtime errors: the size of a launch") {
  const auto y = device.buffer<int>(8);
  check_launch_refused("negative", -1, y, x);
  check_launch_refused("negative", {0, -2}, y, x);
  check_launch_refused("items", {INT64_MAX, INT64_MAX}, y, x);
  check_launch_refused("item kernel", xl::Groups{1}, y, x);
}

TEST_CASE_FIXTURE(Copying, "runtime errors: a written argument overlaps no other") {
  check_launch_refused("overlap", 8, x, x);
  check_launch_refused("overlap", 4, x.slice(0, 4), x.slice(3, 4));
  check_launch_refused("overlap", 4, x.slice(3, 4), x.slice(0, 4));
  std::vector<int> host(8);
  check_launch_refused("overlap", 4, device.wrap(host), device.wrap(std::span(host).last(4)));

  device.launch(kernel, 4, x.slice(0, 4), x.slice(4, 4));
  CHECK(x.read() == std::vector<int>{5, 6, 7, 8, 5, 6, 7, 8});
}

TEST_CASE_FIXTURE(Copying, "runtime errors: blocks of one image overlap only where they meet") {
  const auto image = device.buffer<int>(36).as_2d(6, 6);
  const xl::Kernel pair("pair", [](xl::Out<int, 2>, xl::In<int, 2>) {});
  for (int left = 0; left <= 4; ++left) {
    for (int top = 0; top <= 4; ++top) {
      const std::string error = usage_error([&] {
        device.launch(pair, 1, image.block(2, 2, {2, 2}), image.block(left, top, {2, 2}));
      });
      const bool meet = std::abs(left - 2) < 2 && std::abs(top - 2) < 2;
      check_mentions(error, meet ? "overlap" : "nothing was thrown");
    }
  }
}

TEST_CASE_FIXTURE(Copying, "runtime errors: foreign and constant buffers") {
  const auto foreign = xl::Device::open("check:8").buffer<int>(8);
  check_launch_refused("another device", 8, x, foreign);
  check_mentions(usage_error([&] { device.queue().copy(foreign, x); }), "another device");

  const std::vector<int> host(8, 9);
  const auto constant = device.wrap(host);
  check_launch_refused("const", 8, constant, x);
  check_mentions(usage_error([&] { constant.write(host); }), "const");
  check_mentions(usage_error([&] { device.queue().copy(constant, x); }), "const");
  device.launch(kernel, 8, x, constant);
  CHECK(x.read() == host);
}

TEST_CASE_FIXTURE(Copying, "runtime errors: views stay within their buffer") {
  for (const auto& [first, count] :
       {std::pair<std::int64_t, std::int64_t>{-1, 2}, {0, 9}, {9, 0}, {4, -1}, {1, INT64_MAX}}) {
    CHECK_THROWS_AS((void)x.slice(first, count), xl::UsageError);
  }
  CHECK_THROWS_AS((void)x.slice(2, 3).slice(1, 3), xl::UsageError);
  CHECK_THROWS_AS((void)x.as_2d(3, 3), xl::UsageError);
  CHECK_THROWS_AS((void)x.as_2d(3, 2, 2), xl::UsageError);
  CHECK_THROWS_AS((void)x.as_2d(3, 2, 6), xl::UsageError);
  CHECK_THROWS_AS((void)x.as_2d(-2, -2), xl::UsageError);
  CHECK_THROWS_AS((void)x.as_2d(std::int64_t{1} << 32, std::int64_t{1} << 32), xl::UsageError);
  CHECK_THROWS_AS((void)x.as_2d(4, 2).block(3, 0, {2, 1}), xl::UsageError);
  CHECK_THROWS_AS((void)x.as_3d({2, 2, 2}, 2, 3), xl::UsageError);
  CHECK_THROWS_AS((void)device.buffer<int>(-1), xl::UsageError);
  // The last row needs no room for its gap.
  CHECK(x.as_2d(3, 2, 5).read() == std::vector<int>{1, 2, 3, 6, 7, 8});
}

TEST_CASE_FIXTURE(Copying, "runtime errors: the two sides of a copy must match") {
  std::vector<int> host(7);
  check_mentions(usage_error([&] { x.read(host); }), "sizes");
  check_mentions(usage_error([&] { x.write(host); }), "sizes");
  check_mentions(usage_error([&] { device.queue().read(host, x); }), "sizes");
  check_mentions(usage_error([&] { device.queue().write(x, host); }), "sizes");
  check_mentions(usage_error([&] { device.queue().copy(x, device.buffer(host)); }), "sizes");
  check_mentions(usage_error([&] { device.queue().copy(x.slice(0, 4), x.slice(2, 4)); }),
                 "overlap");
}

TEST_CASE("runtime errors: names of devices") {
  check_mentions(usage_error([] { xl::Device::open("abacus"); }), "\"abacus\"");
  for (const char* name : {"openmp:first", "openmp:-1", "../backends/check", "check:7"}) {
    INFO(std::string(name));
    CHECK_THROWS_AS(xl::Device::open(name), xl::Error);
  }
  CHECK_THROWS_AS(xl::Device::open("openmp:99"), xl::UnavailableError);
  CHECK_THROWS_AS(xl::Device::open("openmp:gpu"), xl::UnavailableError);
  CHECK_THROWS_AS(xl::Device::open("cpu", {.threads = -1}), xl::UsageError);
}

TEST_CASE("devices: the environment chooses only where the program does not") {
  CHECK_FALSE(xl::Device::open("auto").info().simulated);
  const ScopedVariable backend("CROSSLANE_BACKEND", "check:8");
  CHECK_EQ(xl::Device::open().traits().subgroup_width, 8);
  CHECK_EQ(xl::Device::open("check:64").traits().subgroup_width, 64);
  CHECK_EQ(xl::Device::open("cpu").info().backend, "openmp");
  for (const xl::DeviceInfo& info : xl::list_devices().devices) {
    CHECK_EQ(xl::Device::open(info.id).info().name, info.name);
  }
}

}  // namespace
}  // namespace core_tests
