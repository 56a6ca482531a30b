#pragma once

// A `float` cannot place a point in a large image well enough for 16-bit samples. Positions are
// therefore fixed-point: in 64 bits for the corner of each tile, and in 32 bits from there.

#include <crosslane/crosslane.hpp>
#include <crosslane/sampled_image.hpp>

namespace crosslane::workloads::rotate {

/// The bits after the point, of positions in the image and of those from a tile's corner.
inline constexpr int far_bits = 40;
inline constexpr int near_bits = 24;

/// No tunables, because the positions' rounding depends on them.
inline constexpr int tile_width = 64;
inline constexpr int tile_height = 32;

using Far = Vec<std::int64_t, 2>;

/// How one coordinate in the image changes over a tile of the canvas.
class Axis {
 public:
  /// `origin` belongs to the canvas's first pixel; `across` and `down` are the steps from there.
  Axis(const Group& group, const Index& origin, const Index& across, const Index& down)
      : across_(shortened(across)), down_(shortened(down)) {
    Index corner = origin + group.index(0) * tile_width * across;
    corner += group.index(1) * tile_height * down;
    whole_ = cast<int>(corner >> far_bits);
    start_ = shortened(corner & ((std::int64_t{1} << far_bits) - 1));
  }

  /// The pixel at or before the position of (x, y) in the tile, and the way from it to the next.
  [[nodiscard]] std::pair<Value<int>, Value<float>> at(const Value<int>& x,
                                                       const Value<int>& y) const {
    Value<int> offset = start_ + x * across_;
    offset += y * down_;
    const Value<int> pixel = whole_ + (offset >> near_bits);
    return {pixel, cast<float>(offset & ((1 << near_bits) - 1)) * (1.0F / (1 << near_bits))};
  }

  /// The first and the last pixel that the tile may read.
  [[nodiscard]] Value<int> first() const { return corner_pixel(true); }
  [[nodiscard]] Value<int> last() const { return corner_pixel(false) + 1; }

 private:
  static Value<int> shortened(const Index& far) {
    constexpr int dropped = far_bits - near_bits;
    return cast<int>((far + (1 << (dropped - 1))) >> dropped);
  }

  [[nodiscard]] Value<int> corner_pixel(bool least) const {
    const auto part = [&](const Value<int>& step) { return least ? min(step, 0) : max(step, 0); };
    Value<int> offset = start_ + part(across_) * (tile_width - 1);
    offset += part(down_) * (tile_height - 1);
    return whole_ + (offset >> near_bits);
  }

  Value<int> across_, down_, whole_, start_;
};

/// The nearest level, halves up, to a number that a sample can hold. Adding a power of two moves
/// it to fixed bits of the `float`, which costs less than a conversion that saturates.
template <class Sample>
Value<Sample> nearest_level(const Value<float>& number) {
  constexpr int bits = 8 * sizeof(Sample);
  return cast<Sample>(bit_cast<std::uint32_t>(number + ((1 << bits) + 0.5F)) >> (23 - bits));
}

/// A group's tile of the canvas. Where shared memory is real it is gathered there, so that it
/// leaves in wide stores.
template <class Sample>
class Tile {
 public:
  Tile(const Group& group, const Out<Sample, 2>& canvas, int channels)
      : group_(group),
        canvas_(canvas),
        channels_(channels),
        left_(group.index(0) * (tile_width * channels)),
        top_(group.index(1) * tile_height),
        columns_(cast<int>(min(extent(0) - group.index(0) * tile_width, tile_width))),
        rows_(cast<int>(min(extent(1) - top_, tile_height))) {
    if (tunable("stage", traits().real_shared_memory ? 1 : 0, {0, 1}) != 0) {
      staged_.emplace(row_samples() * tile_height);
    }
  }

  /// The part that is on the canvas.
  [[nodiscard]] const Value<int>& columns() const { return columns_; }
  [[nodiscard]] const Value<int>& rows() const { return rows_; }

  void put(const Value<int>& x, const Value<int>& y, const Texel& texel) const {
    for (int c = 0; c < channels_; ++c) {
      const Value<Sample> level = nearest_level<Sample>(texel[c]);
      const Value<int> sample = x * channels_ + c;
      if (staged_) {
        (*staged_)[y * row_samples() + sample] = level;
      } else {
        store(sample, y, level);
      }
    }
  }

  void finish() const {
    if (!staged_) return;
    group_.barrier();
    const int run = 16 / sizeof(Sample);
    const int runs_in_row = row_samples() / run;
    const Value<int> samples = columns_ * channels_;
    for (const auto k : range(group_.item(), rows_ * runs_in_row, group_.size())) {
      const auto y = cast<int>(cast<unsigned>(k) / runs_in_row);
      const Value<int> first = (k - y * runs_in_row) * run;
      const auto move = [&](const auto& i) { store(first + i, y, (*staged_)[k * run + i]); };
      if_(first + run <= samples, [&] {
        for (int i = 0; i < run; ++i) move(i);
      }).else_([&] {
        for (const auto i : range(samples - first).unroll(1)) move(i);
      });
    }
  }

 private:
  [[nodiscard]] int row_samples() const { return tile_width * channels_; }

  void store(const Value<int>& sample, const Value<int>& y, const Value<Sample>& level) const {
    const auto row = canvas_.row(top_ + y);
    row[left_ + sample] = level;
  }

  Group group_;
  Out<Sample, 2> canvas_;
  int channels_;
  Index left_, top_;
  Value<int> columns_, rows_;
  std::optional<Shared<Sample>> staged_;
};

/// Linear interpolation among the pixels that `fetch` gives for 0 or 1 across and down, where each
/// colour counts by its alpha. If all are transparent, they count alike. No sum has a difference in
/// it, so the quotient is precise even where alpha is tiny.
template <class Fetch>
Texel mix_by_alpha(int channels, const Value<float>& right, const Value<float>& down, Fetch fetch) {
  const int alpha = channels - 1;
  std::vector<Texel> pixels;
  std::vector<Value<float>> shares;
  Texel mixed;
  for (int k = 0; k < 4; ++k) {
    pixels.push_back(fetch(k % 2, k / 2));
    const Value<float> across = k % 2 == 0 ? 1 - right : right;
    shares.push_back(across * (k / 2 == 0 ? 1 - down : down));
    mixed[alpha] += shares[k] * pixels[k][alpha];
  }
  const Value<bool> is_seen = mixed[alpha] > 0;
  for (int k = 0; k < 4; ++k) {
    const Value<float> weight = select(is_seen, shares[k] * pixels[k][alpha], shares[k]);
    for (int c = 0; c < alpha; ++c) mixed[c] += weight * pixels[k][c];
  }
  const Value<float> total = select(is_seen, mixed[alpha], 1.0F);
  for (int c = 0; c < alpha; ++c) mixed[c] /= total;
  return mixed;
}

/// A tunable that must divide a side of the tile.
inline int items_along(std::string_view name, int default_value, int side) {
  const int items = positive_tunable(name, default_value, side);
  constraint(side % items == 0,
             "the tunable " + std::string(name) + " must divide " + std::to_string(side));
  return items;
}

/// Over the pixels of the canvas. `origin` is the point of the image that the first one shows, and
/// `step` leads to that of the next in its row.
template <class Sample>
void rotate_tiles(Out<Sample, 2> canvas, In<Sample, 2> samples, Value<Far> origin, Value<Far> step,
                  Fixed<int> channels, Fixed<Sampler> sampler) {
  const bool has_lanes = traits().vector_bytes > 0;
  const int items_across = items_along("across", has_lanes ? 64 : 16, tile_width);
  const int items_down = items_along("down", has_lanes ? 4 : 8, tile_height);
  const Group group({items_across, items_down}, Covers{tile_width, tile_height});
  const SampledImage image(samples, channels, sampler);
  const SampledImage whole_pixels(samples, channels, {Interpolation::nearest});
  const Tile<Sample> tile(group, canvas, channels);
  const Axis horizontal(group, origin.x, step.x, -step.y);
  const Axis vertical(group, origin.y, step.y, step.x);

  const auto fill_whole = [&](const auto& texel_at) {
    for (const auto top : range(0, Value(tile_height), items_down).unroll(1)) {
      const Value<int> y = group.item(1) + top;
      std::vector<Texel> texels;
      for (int left = 0; left < tile_width; left += items_across) {
        texels.push_back(texel_at(group.item(0) + left, y));
      }
      for (int k = 0; k < std::ssize(texels); ++k) {
        tile.put(group.item(0) + k * items_across, y, texels[k]);
      }
    }
  };
  const auto sample = [&](const Value<int>& x, const Value<int>& y, bool surely_inside) {
    Value<int> column, row;
    Value<float> right, down;
    std::tie(column, right) = horizontal.at(x, y);
    std::tie(row, down) = vertical.at(x, y);
    if (sampler->interpolation == Interpolation::linear && *channels % 2 == 0) {
      return mix_by_alpha(channels, right, down, [&](int across, int below) {
        const Value<int> at = column + across;
        return surely_inside ? whole_pixels.sample_inside(at, row + below, 0.0F, 0.0F)
                             : image.pixel(at, row + below);
      });
    }
    return surely_inside ? image.sample_inside(column, row, right, down)
                         : image.sample(column, row, right, down);
  };

  Value<bool> inside = true;
  Value<bool> outside = false;
  for (const auto& [axis, size] :
       {std::pair(horizontal, image.width()), {vertical, image.height()}}) {
    const Value<int> first = axis.first();
    const Value<int> last = axis.last();
    inside &= first >= 0;
    inside &= last < size;
    outside |= last < 0;
    outside |= first >= size;
  }
  Value<bool> whole = tile.columns() == tile_width;
  whole &= tile.rows() == tile_height;
  outside &= sampler->border == Border::zero;

  if_(whole & inside, [&] {
    fill_whole([&](const Value<int>& x, const Value<int>& y) { return sample(x, y, true); });
  }).else_([&] {
    if_(whole & outside, [&] {
      fill_whole([](const Value<int>&, const Value<int>&) { return Texel(); });
    }).else_([&] {
      for (const auto y : range(group.item(1), tile.rows(), items_down).unroll(1)) {
        for (const auto x : range(group.item(0), tile.columns(), items_across).unroll(1)) {
          tile.put(x, y, sample(x, y, false));
        }
      }
    });
  });
  tile.finish();
}

}  // namespace crosslane::workloads::rotate
