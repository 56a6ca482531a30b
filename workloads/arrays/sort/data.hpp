#pragma once

#include <cmath>
#include <cstdint>
#include <span>

namespace crosslane::workloads::sort {

/// One step as plain data.
template <class T>
struct Data {
  bool wants_indices = false;
  std::span<const T> x;
  /// The one that is wanted is as long as `x`, and the other empty.
  std::span<T> sorted;
  std::span<std::uint64_t> indices;
};

/// The order of the result: NaN last, and the two zeros equal.
template <class T>
bool precedes(T a, T b) {
  return a < b || (std::isnan(b) && !std::isnan(a));
}

}  // namespace crosslane::workloads::sort
