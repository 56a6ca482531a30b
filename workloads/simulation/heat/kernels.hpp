#pragma once

// On the device a grid is rows of whole blocks, between two halos. Every cell so has a cell to its
// left and right in memory, and no load needs a guard.

#include <crosslane/crosslane.hpp>

#include <map>
#include <numeric>

namespace crosslane::workloads::heat {

/// Some of a grid's layers: its rows or, in three dimensions, its planes. The cells that are read
/// have one more layer on each side.
struct Slab {
  Index first_layer, layers_of_grid;
};

inline constexpr int block_cells = 16;

/// The cells from one row to the next, on the host or in a kernel.
template <class Count>
Count pitch_for(const Count& width) {
  return (width + (block_cells - 1)) / block_cells * block_cells;
}

/// The cells of an item, counted from its first at (x, y, z). Each that they need is loaded once.
template <class T>
class Stencil {
 public:
  Stencil(const In<T>& cells, const Value<int>& width, int dimensions, Slab slab,
          std::array<Index, 3> first, int run)
      : cells_(cells),
        width_(width),
        dimensions_(dimensions),
        slab_(std::move(slab)),
        first_(std::move(first)),
        run_(run) {}

  /// The index of a cell that is written, or of one that is read. A row or plane beyond those that
  /// are there stands for the nearest.
  [[nodiscard]] Index place(int i, int j, int k, bool is_read = false) const {
    const auto along = [&](int d, int offset) {
      const int halo = is_read && d == dimensions_ - 1 ? 1 : 0;
      const int reach = i >= 0 && i < run_ ? halo : 0;
      return clamp(first_[d] + offset, -reach, extent(d) + (reach - 1)) + halo;
    };
    const Index y = along(1, j);
    const Index row = dimensions_ == 2 ? y : along(2, k) * extent(1) + y;
    return row * pitch_for(Index(width_)) + first_[0] + i;
  }

  /// What a cell holds after a step.
  Value<T> stepped(int i, int j, int k, const Value<T>& rate) {
    const Value<T> own = at(i, j, k);
    Value<T> around = at(i - 1, j, k);
    around = around + at(i + 1, j, k);
    for (const int side : {-1, 1}) {
      around = around + at(i, j + side, k);
      if (dimensions_ == 3) around = around + at(i, j, k + side);
    }
    const Value<T> change = rate * (around - own * (2 * dimensions_));
    return select(is_inner(i, j, k), own + change, own);
  }

 private:
  Value<T> at(int i, int j, int k) {
    const std::array key{i, j, k};
    if (!loaded_.contains(key)) loaded_.emplace(key, cells_[place(i, j, k, true)]);
    return loaded_.at(key);
  }

  [[nodiscard]] Value<bool> is_inner(int i, int j, int k) const {
    const auto within = [](const auto& position, const auto& size) {
      const Value<bool> after_first = position > 0;
      return after_first & (position < size - 1);
    };
    const auto inner_along = [&](int d, int offset) {
      if (d < dimensions_ - 1) return within(first_[d] + offset, extent(d));
      return within(slab_.first_layer + first_[d] + offset, slab_.layers_of_grid);
    };
    Value<bool> inner_row = inner_along(1, j);
    if (dimensions_ == 3) inner_row = inner_row & inner_along(2, k);
    return within(cast<int>(first_[0]) + i, select(inner_row, width_, 0));
  }

  In<T> cells_;
  Value<int> width_;
  int dimensions_;
  Slab slab_;
  std::array<Index, 3> first_;
  int run_;
  std::map<std::array<int, 3>, Value<T>> loaded_;
};

/// An item takes `run` consecutive cells in each of a few rows and planes, so that its accesses
/// are wide and most neighbours are in its registers.
template <class T>
void diffuse_patch(const Out<T>& next, const In<T>& cells, const Value<int>& width,
                   const Value<T>& rate, int dimensions, const Slab& slab) {
  const bool solid = dimensions == 3;
  // An item that fills a vector does best with one long run.
  const bool one_run = traits().item_fills_vector;
  const int run = positive_tunable("run", one_run ? block_cells : elements_per_access<T>());
  constraint(block_cells % run == 0, "the tunable run must be 1, 2, 4, 8 or 16");
  const int rows = positive_tunable("rows", solid || one_run ? 1 : 2, 16);
  const int planes = solid ? positive_tunable("planes", one_run ? 1 : 4, 16) : 1;
  const int items = positive_tunable(
      "group_size", std::min(one_run ? 64 : (solid ? 128 : 256), traits().max_group_size));
  const int across = std::gcd(items, positive_tunable("across", solid && !one_run ? 32 : 64));
  const Group group({across, items / across}, Covers{across * run, items / across * rows, planes});
  const Index x = item(0) * run;
  const Index y = item(1) * rows;
  const Index z = item(2) * planes;

  if_(x < extent(0), [&] {
    Stencil<T> stencil(cells, width, dimensions, slab, {x, y, z}, run);
    // All loads come before the first branch, so that they are under way together.
    std::vector<Value<T>> results;
    for (int line = 0; line < rows * planes; ++line) {
      for (int i = 0; i < run; ++i) {
        results.push_back(stencil.stepped(i, line % rows, line / rows, rate));
      }
    }
    for (int line = 0; line < rows * planes; ++line) {
      const Value<bool> has_row = y + line % rows < extent(1);
      if_(has_row & (z + line / rows < extent(2)), [&] {
        const Index first = stencil.place(0, line % rows, line / rows);
        for (int i = 0; i < run; ++i) next[first + i] = results[line * run + i];
      });
    }
  });
}

/// One step, over {pitch, height, depth}. Where items are the lanes of vectors, the cache holds
/// the neighbours, and an item takes a single cell so that its store can bypass that cache.
template <class T>
void diffuse(Out<T> next, In<T> cells, Value<int> width, Value<T> rate, Fixed<int> dimensions,
             Index first_layer, Index layers_of_grid) {
  const Slab slab{first_layer, layers_of_grid};
  if (traits().access_bytes > 0) return diffuse_patch(next, cells, width, rate, *dimensions, slab);
  Stencil<T> stencil(cells, width, *dimensions, slab, {item(0), item(1), item(2)}, 1);
  const Value<T> result = stencil.stepped(0, 0, 0, rate);
  next[stencil.place(0, 0, 0)] = result;
}

}  // namespace crosslane::workloads::heat
