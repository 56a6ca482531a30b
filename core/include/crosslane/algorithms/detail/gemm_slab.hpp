#pragma once

// How a matrix product is cut into tiles, and how its factors reach shared memory. Not for use by
// programs.

#include <crosslane/buffer.hpp>
#include <crosslane/group.hpp>
#include <crosslane/math.hpp>
#include <crosslane/tunables.hpp>

#include <numeric>
#include <vector>

namespace crosslane::detail {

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
};

/// Whether full tiles would be too few to keep a GPU busy, or mostly empty.
inline bool is_small_product(Extent c) { return std::min(c.x, c.y) <= 64 || c.x * c.y < 3'000'000; }

/// The defaults fill the registers with sums.
template <class T>
GemmTiling usual_gemm_tiling(bool is_small) {
  constexpr int bytes = sizeof(T);
  const Traits& device = traits();
  const int run = elements_per_access<T>();
  if (device.vector_bytes == 0) {
    // With twice the rows, sums and loads on their way take all of an item's registers.
    const int columns = is_small ? 4 : 32 / bytes;
    return {.rows = device.packs_registers ? 2 * columns : columns,
            .columns = columns,
            .across = 16,
            .down = device.packs_registers ? 8 : std::min(16, device.max_group_size / 16),
            .depth = 16,
            .stages = 2,
            .run = run,
            .padding = run};
  }
  constexpr int cache_line = 64 / bytes;
  GemmTiling tiling{.rows = 6,
                    .columns = device.vector_registers >= 32 ? 4 : 2,
                    .across = 32,
                    .down = 32,
                    .depth = 128,
                    .run = run,
                    .lanes = device.vector_bytes / bytes,
                    .padding = cache_line};
  // An item that fills the vector alone needs a row of sums as wide as that.
  if (device.item_fills_vector) {
    tiling.rows = 4;
    tiling.columns = cache_line;
    tiling.across = 4;
    tiling.down = 16;
    tiling.depth = 64;
    tiling.lanes = 1;
  }
  return tiling;
}

template <class T>
GemmTiling gemm_tiling(bool is_small) {
  GemmTiling tiling = usual_gemm_tiling<T>(is_small);
  tiling.rows = positive_tunable("rows", tiling.rows, {2, 4, 6, 8, 12, 16}, 32);
  tiling.columns = positive_tunable("columns", tiling.columns, {2, 3, 4, 8, 16}, 32);
  tiling.across = positive_tunable("across", tiling.across);
  tiling.down = positive_tunable("down", tiling.down);
  tiling.stages = positive_tunable("stages", tiling.stages, 2);
  constraint(tiling.rows * tiling.columns <= 256, "an item keeps at most 256 sums");
  constraint(tiling.across * tiling.down <= traits().max_group_size,
             "across times down is at most the device's largest group");
  const auto shared_bytes = [&] {
    const std::int64_t edges = tiling.width() + tiling.height() + 2 * tiling.padding;
    const std::int64_t depth = tiling.depth + (tiling.lanes > 0 ? tiling.padding : 0);
    return edges * depth * tiling.stages * std::int64_t{sizeof(T)};
  };
  while (tiling.depth > 1 && shared_bytes() > traits().max_shared_bytes) tiling.depth /= 2;
  tiling.depth = positive_tunable("depth", tiling.depth);
  constraint(shared_bytes() <= traits().max_shared_bytes, "the slabs fit in shared memory");
  return tiling;
}

/// Traces `body(guarded)` twice: accesses without guards can be merged into wide ones.
template <class Body>
void whole_or_guarded(const Value<bool>& whole, const Body& body) {
  if_(whole, [&] { body(false); }).else_([&] { body(true); });
}

/// What a tile needs of one factor, `depth` terms at a time: a *line* for each of its rows (of A)
/// or columns (of B). Beyond the factor's edges it holds zeros.
template <class T>
class GemmSlab {
 public:
  /// The tile has `lines` lines from `first_line` on. With `lines_are_rows` they are rows of
  /// `source`. With `side_by_side`, the lines' terms of one depth are neighbours in shared memory.
  GemmSlab(const Group& group, const GemmTiling& tiling, const In<T, 2>& source,
           const Index& first_line, int lines, bool lines_are_rows, bool side_by_side)
      : source_(source),
        first_line_(first_line),
        lines_are_rows_(lines_are_rows),
        width_(lines_are_rows ? tiling.depth : lines),
        height_(lines_are_rows ? lines : tiling.depth),
        run_(std::gcd(width_, tiling.run)),
        across_(std::gcd(std::gcd(width_ / run_, tiling.lanes), group.size())),
        down_(group.size() / across_),
        line_stride_(side_by_side ? 1 : tiling.depth + tiling.padding),
        term_stride_(side_by_side ? lines + tiling.padding : 1),
        stage_size_(side_by_side ? tiling.depth * term_stride_ : lines * line_stride_),
        x_(group.item() % across_ * run_),
        y_(group.item() / across_),
        shared_(tiling.stages * stage_size_),
        fetched_(tiling.stages > 1 ? steps_across() * steps_down() * run_ : 0) {}

  [[nodiscard]] Value<T> at(const Value<int>& stage, const Value<int>& line,
                            const Value<int>& term) const {
    return shared_[place(stage, line, term)];
  }

  /// Brings the terms from `first_term` on into stage 0.
  void copy(const Index& first_term) const {
    const Window window = window_at(first_term);
    whole_or_guarded(window.whole, [&](bool guarded) {
      for (const Value<int> j : range(steps_down())) {
        const Value<int> y = y_ + j * down_;
        if_(y < height_, [&] {
          for (const Value<int> i : range(steps_across()).unroll(guarded ? 1 : 16)) {
            const Value<int> x = x_ + i * (across_ * run_);
            for (int k = 0; k < run_; ++k) put(0, x + k, y, read(window, x + k, y, guarded));
          }
        });
      }
    });
  }

  /// Starts to bring those terms into registers. Unless `guarded`, they must all exist.
  void fetch(const Index& first_term, bool guarded) {
    const Window window = window_at(first_term);
    for_each_own([&](Var<T>& held, const Value<int>& x, const Value<int>& y) {
      held = read(window, x, y, guarded);
    });
  }

  /// Moves what was fetched into a stage.
  void commit(const Value<int>& stage) {
    for_each_own(
        [&](Var<T>& held, const Value<int>& x, const Value<int>& y) { put(stage, x, y, held); });
  }

 private:
  /// The part of the source that the slab covers.
  struct Window {
    Index x, y;
    Value<int> width, height;
    Value<bool> whole;
  };

  [[nodiscard]] int steps_across() const { return width_ / (across_ * run_); }
  [[nodiscard]] int steps_down() const { return (height_ + down_ - 1) / down_; }

  [[nodiscard]] Window window_at(const Index& first_term) const {
    const Index x = lines_are_rows_ ? first_term : first_line_;
    const Index y = lines_are_rows_ ? first_line_ : first_term;
    const Value<int> width = cast<int>(min(source_.width() - x, width_));
    const Value<int> height = cast<int>(min(source_.height() - y, height_));
    const Value<bool> wide_enough = width == width_;
    return {x, y, width, height, wide_enough & (height == height_)};
  }

  [[nodiscard]] Value<T> read(const Window& window, const Value<int>& x, const Value<int>& y,
                              bool guarded) const {
    const auto load = [&] {
      const auto row = source_.row(window.y + y);
      return row[window.x + x];
    };
    if (!guarded) return load();
    Var<T> value;
    const Value<bool> in_row = x < window.width;
    if_(in_row & (y < window.height), [&] { value = load(); });
    return value;
  }

  [[nodiscard]] Value<int> place(const Value<int>& stage, const Value<int>& line,
                                 const Value<int>& term) const {
    Value<int> index = stage * stage_size_;
    index = index + line * line_stride_;
    return index + term * term_stride_;
  }

  void put(const Value<int>& stage, const Value<int>& x, const Value<int>& y,
           const Value<T>& value) const {
    shared_[lines_are_rows_ ? place(stage, y, x) : place(stage, x, y)] = value;
  }

  template <class Visit>
  void for_each_own(const Visit& visit) {
    auto held = fetched_.begin();
    for (int j = 0; j < steps_down(); ++j) {
      const Value<int> y = y_ + j * down_;
      if_(y < height_, [&] {
        for (int k = 0; k < steps_across() * run_; ++k) {
          visit(*held++, x_ + (k / run_ * across_ * run_ + k % run_), y);
        }
      });
    }
  }

  In<T, 2> source_;
  Index first_line_;
  bool lines_are_rows_;
  /// The slab as it lies in the source, and the items that copy it side by side.
  int width_, height_, run_, across_, down_;
  int line_stride_, term_stride_, stage_size_;
  Value<int> x_, y_;
  Shared<T> shared_;
  std::vector<Var<T>> fetched_;
};

}  // namespace crosslane::detail
