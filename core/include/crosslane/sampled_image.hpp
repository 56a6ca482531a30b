#pragma once

#include <crosslane/border.hpp>
#include <crosslane/math.hpp>
#include <crosslane/memory.hpp>

#include <array>
#include <string>

namespace crosslane {

enum class Interpolation : std::uint8_t { nearest, linear };

enum class Coordinates : std::uint8_t {
  /// The image reaches from 0 to its width and height.
  pixels,
  /// It reaches from 0 to 1.
  normalized,
};

/// How an image is read. A kernel may take it as a `Fixed<Sampler>`.
struct Sampler {
  Interpolation interpolation = Interpolation::linear;
  Border border = Border::clamp;
  Coordinates coordinates = Coordinates::pixels;
};

/// An image's channels at one place, in the units of its samples. Those that it lacks are zero.
using Texel = std::array<Value<float>, 4>;

/// The pixel within `size`, which is above zero, that stands in for any `position`. Under
/// `Border::zero`, where none does, it is the nearest.
template <Integer T>
Value<T> apply_border(const Value<T>& position, const Value<T>& size, Border border) {
  if (border == Border::wrap) {
    const Value<T> rest = position % size;
    return select(rest < 0, rest + size, rest);
  }
  if (border != Border::mirror) return min(max(position, 0), size - 1);
  const Value<T> period = max(2 * size - 2, 1);
  const Value<T> phase = abs(position % period);
  return min(phase, period - phase);
}

/// A 2-D view, read inside a kernel as an image with a border, at and between its pixels.
template <class Sample>
class SampledImage {
  static_assert(std::is_same_v<Computed<Sample>, float> || (Integer<Sample> && sizeof(Sample) <= 2),
                "An image's samples are integers of 8 or 16 bits, float, half or bfloat16.");
  using Int = Value<int>;
  using Float = Value<float>;

 public:
  /// Each row of `samples` holds pixels of `channels` samples, from 1 to 4.
  SampledImage(const In<Sample, 2>& samples, int channels, Sampler sampler = {},
               Location where = Location::current())
      : samples_(samples), channels_(channels), sampler_(sampler), width_(where), height_(where) {
    if (channels < 1 || channels > 4) {
      builder::refuse(where,
                      "a sampled image has 1 to 4 channels, not " + std::to_string(channels));
    }
    const builder::CalledFrom call(where);
    width_ = cast<int>(min(samples.width() / channels, reach));
    height_ = cast<int>(min(samples.height(), reach));
  }

  /// In pixels.
  [[nodiscard]] Value<int> width() const { return width_; }
  [[nodiscard]] Value<int> height() const { return height_; }

  /// One pixel, or what the border puts there.
  [[nodiscard]] Texel pixel(const Int& column, const Int& row,
                            Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    Value<bool> exists = min(width_, height_) > 0;
    if (sampler_.border == Border::zero) exists = has_block(column, row, 1);
    Result result;
    if_(exists, [&] {
      const Int x = within(column, width_);
      assign(result, load(x, within(row, height_)));
    });
    return texel_of(result);
  }

  /// The image at a point, given in `float` or `double`. The first pixel covers the square from
  /// (0, 0) to (1, 1) in `Coordinates::pixels`. NaN counts as 0.
  template <class X, class Y, Real T = detail::Common<X, Y>>
  [[nodiscard]] Texel sample(const X& x, const Y& y, Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    const auto [column, right] = split(Value<T>(x), width_);
    const auto [row, down] = split(Value<T>(y), height_);
    if (sampler_.interpolation == Interpolation::nearest) return pixel(column, row);
    return sample(column, row, right, down);
  }

  /// The image at `right` and `down`, each from 0 to 1, of the way from the centre of a pixel to
  /// those of the next column and row. This is as precise far from the origin as near it.
  [[nodiscard]] Texel sample(const Int& column, const Int& row, const Float& right,
                             const Float& down, Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    const auto with_border = [&](const Int& x, const Int& y) { return pixel(x, y); };
    if (sampler_.interpolation == Interpolation::nearest) {
      return interpolate(column, row, right, down, with_border);
    }
    Result result;
    if_(has_block(column, row, 2), [&] {
      assign(result, sample_inside(column, row, right, down));
    }).else_([&] { assign(result, interpolate(column, row, right, down, with_border)); });
    return texel_of(result);
  }

  /// The same without any test, where that pixel and the next column and row are in the image.
  [[nodiscard]] Texel sample_inside(const Int& column, const Int& row, const Float& right,
                                    const Float& down, Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    return interpolate(column, row, right, down,
                       [&](const Int& x, const Int& y) { return load(x, y); });
  }

 private:
  using Result = std::array<Var<float>, 4>;

  /// No side and no coordinate goes beyond this, so that a mirror's period fits an `int`.
  static constexpr int reach = 1 << 30;

  static void assign(Result& result, const Texel& texel) {
    for (std::size_t c = 0; c < texel.size(); ++c) result[c] = texel[c];
  }

  static Texel texel_of(const Result& result) {
    return {result[0], result[1], result[2], result[3]};
  }

  /// Whether the square of `side` pixels from this one on is in the image.
  [[nodiscard]] Value<bool> has_block(const Int& column, const Int& row, int side) const {
    const Value<bool> across = cast<unsigned>(column) < cast<unsigned>(max(width_ - side + 1, 0));
    return across & (cast<unsigned>(row) < cast<unsigned>(max(height_ - side + 1, 0)));
  }

  [[nodiscard]] Int within(const Int& position, const Int& size) const {
    if (sampler_.border == Border::zero) return position;
    if (sampler_.border == Border::clamp) return apply_border(position, size, Border::clamp);
    Var<int> place = position;
    if_(cast<unsigned>(position) >= cast<unsigned>(size),
        [&] { place = apply_border(position, size, sampler_.border); });
    return place;
  }

  [[nodiscard]] Texel load(const Int& column, const Int& row) const {
    const auto samples = samples_.row(row);
    const Index first = Index(column) * channels_;
    Texel texel;
    for (int c = 0; c < channels_; ++c) texel[c] = cast<float>(samples[first + c]);
    return texel;
  }

  /// The pixel that holds a coordinate or, for linear interpolation, the last whose centre is not
  /// beyond it; and the rest.
  template <class T>
  [[nodiscard]] std::pair<Int, Float> split(Value<T> coordinate, const Int& size) const {
    if (sampler_.coordinates == Coordinates::normalized) coordinate = coordinate * cast<T>(size);
    coordinate = select(isnan(coordinate), 0, clamp(coordinate, -reach, reach));
    if (sampler_.interpolation == Interpolation::linear) coordinate = coordinate - 0.5;
    const Value<T> whole = floor(coordinate);
    const Int position = cast<int>(whole);
    return {position, cast<float>(coordinate - whole)};
  }

  [[nodiscard]] Texel mix(const Texel& from, const Texel& to, const Float& share) const {
    Texel mixed;
    for (int c = 0; c < channels_; ++c) {
      if constexpr (Real<Computed<Sample>>) {
        // The difference could overflow, and a NaN or an infinity without weight must not show.
        const Float kept = select(share == 1, 0, (1 - share) * from[c]);
        mixed[c] = kept + select(share == 0, 0, share * to[c]);
      } else {
        mixed[c] = from[c] + share * (to[c] - from[c]);
      }
    }
    return mixed;
  }

  template <class Fetch>
  [[nodiscard]] Texel interpolate(const Int& column, const Int& row, const Float& right,
                                  const Float& down, Fetch fetch) const {
    if (sampler_.interpolation == Interpolation::nearest) {
      const Int x = column + cast<int>(right >= 0.5);
      return fetch(x, row + cast<int>(down >= 0.5));
    }
    const Int next_column = column + 1;
    const auto along = [&](const Int& y) {
      const Texel left = fetch(column, y);
      return mix(left, fetch(next_column, y), right);
    };
    const Texel upper = along(row);
    return mix(upper, along(row + 1), down);
  }

  In<Sample, 2> samples_;
  int channels_;
  Sampler sampler_;
  Int width_, height_;
};

}  // namespace crosslane
