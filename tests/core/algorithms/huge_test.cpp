// Positions that 32 bits do not hold.

#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/algorithms/scan.hpp>
#include <crosslane/crosslane.hpp>

#include <doctest/doctest.h>

#include "tests/support/devices.hpp"
#include "tests/support/skip.hpp"

namespace huge_tests {
namespace {

namespace xl = crosslane;

constexpr std::int64_t huge = (std::int64_t{1} << 32) + 4099;

bool has_room(const xl::Device& device, std::int64_t bytes) {
  const xl::DeviceInfo& info = device.info();
  const bool fits = info.max_buffer_bytes >= bytes && info.memory_bytes >= 4 * bytes;
  // Of the CPU's devices, only the one with vectors of its own is quick enough.
  if (fits && (info.kind == xl::DeviceKind::gpu || info.backend == "openmp")) return true;
  xl::testing::skip(info.id + " is too small or too slow for " + std::to_string(bytes) + " bytes");
  return false;
}

TEST_CASE("huge: kernels, reductions and copies reach all of more than 2^32 elements") {
  xl::testing::for_each_device([](const xl::Device& device) {
    if (!has_room(device, huge)) return;
    const xl::Kernel number{"number", [](xl::Out<std::uint8_t> x) {
                              x[xl::item()] = xl::cast<std::uint8_t>(xl::item() >> 30);
                            }};
    const xl::Kernel raise{"raise", [](xl::InOut<std::uint8_t> x) { x[xl::item()] += 1; }};
    xl::Reduction<std::int64_t(xl::In<std::uint8_t>)> total(
        device, "total", 0,
        [](const xl::Index& i, const xl::In<std::uint8_t>& x) {
          return xl::cast<std::int64_t>(x[i]);
        },
        std::plus<>{});

    const auto x = device.buffer<std::uint8_t>(huge);
    device.launch(number, huge, x);
    device.launch(raise, huge, x);
    CHECK_EQ(total(huge, x), (std::int64_t{1 + 2 + 3 + 4} << 30) + 5 * 4099);
    CHECK_EQ(x.slice(huge - 4100, 2).read(), std::vector<std::uint8_t>{4, 5});
  });
}

TEST_CASE("huge: a scan carries its sum past 2^32 elements") {
  xl::testing::for_each_device([](const xl::Device& device) {
    if (!has_room(device, 4 * huge)) return;
    const xl::Kernel fill{"fill", [](xl::Out<std::uint32_t> x) { x[xl::item()] = 3; }};
    const auto x = device.buffer<std::uint32_t>(huge);
    device.launch(fill, huge, x);
    xl::Scan<std::uint32_t>(device).exclusive(device.queue(), x, x);
    for (const std::int64_t i : {huge / 2, huge - 4100, huge - 1})
      CHECK_EQ(x.slice(i, 1).read()[0], static_cast<std::uint32_t>(3 * i));
  });
}

}  // namespace
}  // namespace huge_tests
