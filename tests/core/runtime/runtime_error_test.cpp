// Launches, views and device names that are refused.

#include <crosslane/algorithms/fft.hpp>
#include <crosslane/models/arrays.hpp>
#include <crosslane/models/streams.hpp>
#include <crosslane/team.hpp>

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

TEST_CASE_FIXTURE(Copying, "runtime errors: an integer parameter takes only what it holds") {
  const xl::Kernel store("store", [](xl::Out<int> to, xl::Value<int> a, xl::Fixed<std::uint8_t> b) {
    to[0] = a + *b;
  });
  const auto error_with = [&](auto a, auto b) {
    return usage_error([&] { device.launch(store, 1, x, a, b); });
  };
  check_mentions(error_with(2.5, 0), "2.5 does not fit");
  check_mentions(error_with(4294967301, 0), "4294967301 does not fit");
  check_mentions(error_with(1U << 31U, 0), "2147483648 does not fit");
  check_mentions(error_with(2147483648.F, 0), "does not fit");
  check_mentions(error_with(std::numeric_limits<double>::quiet_NaN(), 0), "does not fit");
  check_mentions(error_with(UINT64_MAX, 0), "18446744073709551615 does not fit");
  check_mentions(error_with(0, -1), "-1 does not fit");
  check_mentions(error_with(0, 256), "256 does not fit");
  enum Plain : std::uint8_t { three = 3 };
  device.launch(store, 1, x, 2.0, std::size_t{7});
  device.launch(store, 1, x.slice(1, 1), -2147483648.0, true);
  device.launch(store, 1, x.slice(2, 1), three, {});
  CHECK(x.slice(0, 3).read() == std::vector<int>{9, INT32_MIN + 1, 3});
}

template <class T, class Use>
void check_refused_after_move(T object, Use use, const char* cause = "moved") {
  const T taken = std::move(object);
  // NOLINTNEXTLINE(bugprone-use-after-move): that is the mistake under test.
  check_mentions(usage_error([&] { use(object); }), cause);
}

TEST_CASE_FIXTURE(Copying, "runtime errors: an object that has been moved from") {
  const auto y = device.buffer<int>(8);
  check_refused_after_move(x, [&](auto& gone) { device.launch(kernel, 8, y, gone); });
  check_refused_after_move(x, [&](auto& gone) { device.queue().copy(y, gone); });
  check_refused_after_move(x, [](auto& gone) { (void)gone.slice(0, 2).read(); });
  check_refused_after_move(kernel, [&](auto& gone) { device.launch(gone, 8, y, x); });
  check_refused_after_move(device, [&](auto& gone) { gone.launch(kernel, 8, y, x); });
  check_refused_after_move(device, [](auto& gone) { (void)gone.template buffer<int>(1); });
  check_refused_after_move(device, [](auto& gone) { (void)gone.info(); });
  check_refused_after_move(device.queue(), [](auto& gone) { gone.finish(); });
  check_refused_after_move(device.queue().record(), [](auto& gone) { gone.wait(); });
  check_refused_after_move(xl::Team({device}, {}), [](auto& gone) { gone.finish(); });
  check_refused_after_move(xl::Fft<float>(device, 4), [](auto& gone) { (void)gone.length(); });
  check_refused_after_move(
      xl::Stream<int>(device, 4), [](auto& gone) { gone.fill(1); }, "no device");
  check_refused_after_move(xl::Array<int>(device, 4), [](auto& gone) { (void)(gone + 1).read(); });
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
