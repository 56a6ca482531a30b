#pragma once

// The images are framed, with their border in the frame: see `images::FramedWork`.

#include "workloads/images/frame.hpp"

namespace crosslane::workloads::convolve {

/// What a filter's kernels are compiled for. The weights and the image's size are not part of it.
struct Shape {
  /// Room to the right of the frame and below it, where a partial tile may read and write.
  static constexpr int spare_samples = 256;
  static constexpr int spare_rows = 16;

  int channels, mask_width, mask_height;
  /// Whether the weights are a single row, which serves across and down.
  int separable;
  /// Whether white is below the largest number that a sample can hold.
  int limited;

  /// A mask too wide for the registers is taken in strips, the last one padded with zeros.
  [[nodiscard]] int strip_width() const { return mask_width <= 32 ? mask_width : 16; }
  [[nodiscard]] int padded_width() const { return images::round_up(mask_width, strip_width()); }

  [[nodiscard]] images::Window window() const { return {mask_width, mask_height}; }
  [[nodiscard]] int left() const { return window().left(channels); }
  [[nodiscard]] int top() const { return window().top(); }
};

/// Turns a weighted sum into a level. A floating sum is multiplied by `scale`, `offset` is added
/// and the fraction dropped. To an integer `offset` is added, and it is divided by `scale`; one
/// that is then above `largest` has wrapped below zero.
template <class Sum>
struct Rounder {
  Value<Sum> scale, offset, largest;

  template <class Sample>
  [[nodiscard]] Value<Sample> level(const Value<Sum>& sum) const {
    if constexpr (Real<Sum>) {
      return cast<Sample>(sum * scale + offset);
    } else {
      const Value<Sum> raised = sum + offset;
      const Value<Sum> quotient = min(raised / scale, std::numeric_limits<Sample>::max());
      return cast<Sample>(select(raised > largest, 0, quotient));
    }
  }
};

/// The sums of an item: `run` consecutive samples in each of `rows` rows. Every sample that they
/// need is loaded and converted once for all the rows.
template <class Sample, class Sum>
class Patch {
 public:
  using Row = std::vector<Value<Sum>>;

  Patch(const Shape& shape, const In<Sum, 2>& weights, int run, int rows)
      : shape_(shape), weights_(weights), run_(run), rows_(rows), sums_(run * rows) {}

  /// Takes in the strip of the mask from `column` on, whose first sample is at (x, y).
  template <class Column>
  void add_strip(const In<Sample, 2>& framed, const Index& x, const Index& y,
                 const Column& column) {
    const int input_rows = rows_ + shape_.mask_height - 1;
    const auto add_row = [&](const auto& j, bool serves_all_rows) {
      const Row window = load_window(framed.row(y + j), x);
      Row across(run_);
      if (shape_.separable != 0) add_products(across, 0, window, weights_.row(0), column);
      for (int r = 0; r < rows_; ++r) {
        if_in_mask(j - r, serves_all_rows, [&] {
          if (shape_.separable == 0) {
            add_products(sums_, r * run_, window, weights_.row(j - r), column);
            return;
          }
          const Value<Sum> weight = weights_(j - r, 0);
          for (int v = 0; v < run_; ++v) sums_[r * run_ + v] += weight * across[v];
        });
      }
    };
    // A long run makes each weight many instructions, which a CPU's compiler is slow to take.
    const int most_unrolled =
        tunable("unrolled", run_ == 1 ? 121 : (traits().vector_bytes > 0 ? 9 : 25), {0, 25, 121});
    if (shape_.mask_width * shape_.mask_height <= most_unrolled) {
      for (int j = 0; j < input_rows; ++j) add_row(j, false);
      return;
    }
    // Without branches between them, a middle row's loads of weights start early.
    const int middle =
        tunable("peel", 1, {0, 1}) != 0 ? std::max(shape_.mask_height - rows_ + 1, 0) : 0;
    const int first_middle = rows_ - 1;
    for (const auto j : range(first_middle, Value(first_middle + middle))) add_row(j, true);
    for (const auto k : range(Value(input_rows - middle))) {
      add_row(select(k < first_middle, k, k + middle), false);
    }
  }

  [[nodiscard]] Value<Sum> sum(int v, int r) const { return sums_[r * run_ + v]; }

 private:
  template <class Body>
  void if_in_mask(int mask_row, bool /*surely*/, Body body) const {
    if (mask_row >= 0 && mask_row < shape_.mask_height) body();
  }
  template <class Body>
  void if_in_mask(const Value<int>& mask_row, bool surely, Body body) const {
    if (surely) return body();
    if_(cast<unsigned>(mask_row) < shape_.mask_height, body);
  }

  template <class Samples>
  Row load_window(const Samples& samples, const Index& x) const {
    Row window(run_ + (shape_.strip_width() - 1) * shape_.channels);
    for (int k = 0; k < std::ssize(window); ++k) {
      if (k % shape_.channels < run_) window[k] = cast<Sum>(cast<int>(samples[x + k]));
    }
    return window;
  }

  template <class Sums, class Weights, class Column>
  void add_products(Sums& sums, int first, const Row& window, const Weights& weights,
                    const Column& column) const {
    for (int i = 0; i < shape_.strip_width(); ++i) {
      const Value<Sum> weight = weights[column + i];
      for (int v = 0; v < run_; ++v) sums[first + v] += weight * window[v + i * shape_.channels];
    }
  }

  Shape shape_;
  In<Sum, 2> weights_;
  int run_, rows_;
  std::vector<Var<Sum>> sums_;
};

/// One pass, over {samples in a row, rows} of the image. Both images are framed alike.
template <class Sample, class Sum>
void apply_mask(Out<Sample, 2> filtered, In<Sample, 2> framed, In<Sum, 2> weights, Value<Sum> scale,
                Value<Sum> offset, Value<Sum> largest, Value<Sample> white, Fixed<Shape> shape) {
  const bool roomy = traits().vector_bytes == 0 && sizeof(Sum) == 4 &&
                     shape->strip_width() * shape->channels <= 64;
  const int run = positive_tunable("run", elements_per_access<Sample>(), Shape::spare_samples);
  const int rows = positive_tunable("rows", run == 1 ? 8 : (roomy ? 4 : 2), Shape::spare_rows);
  const int items = positive_tunable("group_size", run == 1 ? 128 : 64);
  const Group group(items, Covers{items * run, rows});
  const Index first = group.index(0) * (items * run);
  const Value<int> place = group.item() * run;
  const Index x = first + place + shape->left();
  const Index y = group.index(1) * rows;

  const auto filter = [&] {
    Patch<Sample, Sum> patch(shape, weights, run, rows);
    const Index window_x = x - shape->mask_width / 2 * shape->channels;
    if (shape->padded_width() == shape->strip_width()) {
      patch.add_strip(framed, window_x, y, 0);
    } else {
      for (const Index column : range(0, Index(shape->padded_width()), shape->strip_width())) {
        patch.add_strip(framed, window_x + column * shape->channels, y, column);
      }
    }
    const Rounder<Sum> rounder{scale, offset, largest};
    for (int r = 0; r < rows; ++r) {
      std::vector<Value<Sample>> levels(run);
      for (int v = 0; v < run; ++v) {
        levels[v] = rounder.template level<Sample>(patch.sum(v, r));
        if (shape->limited != 0) levels[v] = min(levels[v], white);
        if (shape->channels % 2 != 0) continue;
        const int last = shape->channels - 1;
        const Value<bool> is_alpha = ((cast<int>(first) + place + v) & last) == last;
        levels[v] = select(is_alpha, framed(x + v, y + (shape->top() + r)), levels[v]);
      }
      for (int v = 0; v < run; ++v) filtered(x + v, y + (shape->top() + r)) = levels[v];
    }
  };
  if (items * run <= Shape::spare_samples) {
    filter();
  } else {
    if_(place < cast<int>(min(extent(0) - first, items * run)), filter);
  }
}

}  // namespace crosslane::workloads::convolve
