#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::heat {

/// One step as peers see it. An inner cell c becomes c + rate * (the sum of its 2 * dimensions
/// neighbours - 2 * dimensions * c), and a cell on an edge is copied.
template <class T>
struct Data {
  /// 2 or 3. In two dimensions `depth` is 1, and that plane is not an edge.
  int dimensions = 2;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t depth = 1;
  T rate = 0;
  /// Planes of rows, without padding, like `next`.
  std::span<const T> cells;
  std::span<T> next;

  /// Whether a row lies on no edge, but for its two ends.
  [[nodiscard]] bool is_inner_row(std::int64_t y, std::int64_t z) const {
    return y > 0 && y < height - 1 && (dimensions == 2 || (z > 0 && z < depth - 1));
  }
};

}  // namespace crosslane::workloads::heat
