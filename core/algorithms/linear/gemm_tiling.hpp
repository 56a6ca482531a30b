#pragma once

// How a matrix product is cut into tiles.

#include <crosslane/buffer.hpp>
#include <crosslane/traits.hpp>

namespace crosslane::linear {

/// A group makes one tile of the product, and each item keeps `rows` by `columns` sums of it.
struct GemmTiling {
  int rows = 0, columns = 0;
  /// The group's items along a row of the tile, and along a column.
  int across = 0, down = 0;
  /// The terms of each sum that shared memory holds at a time.
  int depth = 0;
  /// With 2, the next terms are on their way while the present ones are used.
  int stages = 1;
  /// Consecutive elements that an item touches at once.
  int run = 1;
  /// Items that make one vector of a CPU; 0 where items are threads.
  int lanes = 0;
  /// Elements between the rows of a shared array, which spread a column over banks or cache sets.
  int padding = 0;

  [[nodiscard]] int width() const { return across * columns; }
  [[nodiscard]] int height() const { return down * rows; }

  friend bool operator==(const GemmTiling&, const GemmTiling&) = default;
};

/// Whether full tiles would be too few to keep a GPU busy, or mostly empty.
bool is_small_product(Extent c);

/// For elements of so many `bytes`. It fills the registers with sums.
GemmTiling usual_gemm_tiling(const Traits& device, int bytes, bool is_small);

/// The same for the kernel that is being traced, with its tunables, and fitted to shared memory.
GemmTiling gemm_tiling(int bytes, bool is_small);

}  // namespace crosslane::linear
