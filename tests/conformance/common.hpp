#pragma once

#include <crosslane/crosslane.hpp>

#include <doctest/doctest.h>

#include <cstdint>
#include <vector>

#include "tests/support/devices.hpp"
#include "tests/support/skip.hpp"

// The suite stays outside the library's namespace, so that names are found as in a user's program.
namespace conformance {

namespace xl = crosslane;
using xl::testing::for_each_device;

/// `element(0)` to `element(count - 1)`, each converted to T.
template <class T, class Element>
std::vector<T> tabulate(std::int64_t count, Element element) {
  std::vector<T> result;
  result.reserve(count);
  for (std::int64_t i = 0; i < count; ++i) result.push_back(static_cast<T>(element(i)));
  return result;
}

/// `first`, `first + 1` and so on.
template <class T>
std::vector<T> counting(std::int64_t count, std::int64_t first = 0) {
  return tabulate<T>(count, [&](std::int64_t i) { return first + i; });
}

/// Says where two vectors first differ; empty if they do not.
template <class T>
std::string difference(const std::vector<T>& got, const std::vector<T>& expected) {
  if (got.size() != expected.size()) return "the sizes differ";
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] == expected[i]) continue;
    std::string text = "element " + std::to_string(i) + " of " + std::to_string(got.size());
    if constexpr (xl::Number<T>) {
      text += " is " + std::to_string(got[i]) + ", not " + std::to_string(expected[i]);
    }
    return text;
  }
  return {};
}

#define CHECK_SAME(got, ...) CHECK_EQ(::conformance::difference(got, __VA_ARGS__), std::string())

/// Returns `present`, and says so where a device's lack of `feature` leaves something untested.
inline bool has(const xl::Device& device, bool present, const char* feature) {
  if (!present) xl::testing::skip(device.info().id + " lacks " + feature);
  return present;
}

inline bool has_double(const xl::Device& device) {
  return has(device, device.traits().has_double, "double");
}

}  // namespace conformance
