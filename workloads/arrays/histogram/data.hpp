#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::histogram {

/// One step as peers see it. Bin k counts the values from `edges[k]` up to `edges[k + 1]`, which
/// only the last bin includes.
template <class T>
struct Data {
  std::span<const T> values;
  /// Rising evenly, but for rounding.
  std::span<const T> edges;
  std::span<std::uint64_t> counts;

  /// Times a value's distance from the first edge, it is about the value's bin.
  [[nodiscard]] T scale() const {
    return static_cast<T>(counts.size()) / (edges.back() - edges.front());
  }
};

}  // namespace crosslane::workloads::histogram
