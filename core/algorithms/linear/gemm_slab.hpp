#pragma once

// How the factors of a matrix product reach shared memory.

#include "core/algorithms/linear/gemm_tiling.hpp"

#include <crosslane/group.hpp>
#include <crosslane/math.hpp>

#include <numeric>
#include <vector>

namespace crosslane::linear {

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

}  // namespace crosslane::linear
