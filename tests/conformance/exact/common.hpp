#pragma once

#include <crosslane/crosslane.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <span>

#include "tests/support/devices.hpp"

namespace exact_tests {

namespace xl = crosslane;

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
std::vector<BitsOf<T>> bits_of(const std::vector<T>& values) {
  std::vector<BitsOf<T>> bits(values.size());
  std::ranges::transform(values, bits.begin(), [](T x) { return std::bit_cast<BitsOf<T>>(x); });
  return bits;
}

/// The devices under test with exact math; a CPU with one thread, and with two and odd tunables.
inline const std::vector<xl::Device>& exact_devices() {
  static const std::vector<xl::Device> opened = [] {
    const xl::DeviceOptions other{.math = xl::Math::exact,
                                  .threads = 2,
                                  .tunables = {{"group_size", 24},
                                               {"run", 3},
                                               {"loads", 2},
                                               {"rows", 3},
                                               {"staged_turns", 64},
                                               {"items_x", 2}}};
    std::vector<xl::Device> result;
    for (const std::string& name : xl::testing::device_names()) {
      if (name == "check:8") continue;  // One width besides the oracle's is enough.
      result.push_back(xl::Device::open(name, {.math = xl::Math::exact, .threads = 1}));
      if (result.back().info().backend == "openmp") result.push_back(xl::Device::open(name, other));
    }
    return result;
  }();
  return opened;
}

/// The interpreter, whichever devices are under test.
inline const xl::Device& oracle() {
  static const xl::Device device = xl::Device::open("check:32", {.math = xl::Math::exact});
  return device;
}

/// Checks that `compute(device)`, a vector of integers, is `expected` on each device for which
/// `wanted` holds.
template <class Words, class Compute, class Wanted>
void check_devices(const Words& expected, const Compute& compute, Wanted wanted) {
  REQUIRE_FALSE(expected.empty());
  for (const xl::Device& device : exact_devices()) {
    if (!wanted(device)) continue;
    INFO("device: ", device.info().id, ", threads: ", device.options().threads);
    const Words got = compute(device);
    REQUIRE_EQ(got.size(), expected.size());
    const auto [ours, theirs] = std::ranges::mismatch(got, expected);
    if (ours == got.end()) continue;
    FAIL_CHECK("word ", ours - got.begin(), " is ", *ours, ", not ", *theirs);
  }
}

/// Checks that every device that has the type T computes the interpreter's bits.
template <class T, class Compute>
void check_same_bits(const Compute& compute) {
  check_devices(compute(oracle()), compute, [](const xl::Device& device) {
    return (sizeof(T) == 4 || device.traits().has_double) && device.info().id != oracle().info().id;
  });
}

}  // namespace exact_tests
