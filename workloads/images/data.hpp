#pragma once

// The steps as peers see them. Sample is `std::uint8_t` or `std::uint16_t`.

#include <crosslane/border.hpp>

#include <cstdint>
#include <span>

namespace crosslane::workloads::images {

/// Of an image whose samples are interleaved, in rows without padding.
struct Layout {
  std::int64_t width = 0;
  std::int64_t height = 0;
  /// With 2 or 4 channels the last is alpha.
  int channels = 0;
  /// White.
  int max_value = 0;

  [[nodiscard]] std::int64_t pixels() const { return width * height; }
  [[nodiscard]] std::int64_t row_samples() const { return width * channels; }
  [[nodiscard]] bool has_alpha() const { return channels % 2 == 0; }
};

}  // namespace crosslane::workloads::images

namespace crosslane::workloads::convolve {

/// In each of the passes, a sample at (x, y) becomes the sum of
/// weights[j * mask_width + i] * sample(x + i - mask_width / 2, y + j - mask_height / 2), rounded
/// and held within 0 and `max_value`; alpha is copied.
template <class Sample>
struct Data : images::Layout {
  std::span<const Sample> image;
  int mask_width = 0;
  int mask_height = 0;
  /// Already divided by whatever normalises them.
  std::span<const float> weights;
  Border border = Border::clamp;
  int passes = 1;
  std::span<Sample> filtered;
};

}  // namespace crosslane::workloads::convolve

namespace crosslane::workloads::gray {

/// The layout is that of `image`, and `gray` has one channel and the same alpha, if any.
template <class Sample>
struct Data : images::Layout {
  std::span<const Sample> image;
  std::span<Sample> gray;
};

}  // namespace crosslane::workloads::gray

namespace crosslane::workloads::rotate {

/// Whole numbers are the centres of pixels; y points down.
struct Point {
  double x = 0, y = 0;
};

/// A counter-clockwise turn that takes the centre of the image to that of the canvas.
struct Turn {
  images::Layout given, canvas;
  double degrees = 0;
  /// Exact at right angles.
  double cosine = 1, sine = 0;
  /// Otherwise the nearest pixel is taken.
  bool linear = true;
  Border border = Border::zero;

  /// Whether pixels are mixed by their alpha, so that the colour of a transparent one stays unseen.
  [[nodiscard]] bool weighs_by_alpha() const { return linear && given.has_alpha(); }

  /// The point of the image that a pixel of the canvas shows.
  [[nodiscard]] Point source_of(std::int64_t column, std::int64_t row) const {
    const double x = column - (canvas.width - 1) / 2.0;
    const double y = row - (canvas.height - 1) / 2.0;
    return {(given.width - 1) / 2.0 + (x * cosine - y * sine),
            (given.height - 1) / 2.0 + (x * sine + y * cosine)};
  }
};

template <class Sample>
struct Data : Turn {
  std::span<const Sample> image;
  std::span<Sample> rotated;
};

}  // namespace crosslane::workloads::rotate

namespace crosslane::workloads::equalize {

/// Of the n samples that are not NaN, threshold k is the one at position ceil((k + 1) * n /
/// level_count) in sorted order, counting from 1. A sample's level is the number of thresholds
/// below it.
template <class T>
struct Data {
  std::span<const T> samples;
  int level_count = 256;
  /// `level_bytes` for each sample, the low byte first.
  std::span<std::uint8_t> levels;

  [[nodiscard]] int level_bytes() const { return level_count > 256 ? 2 : 1; }

  [[nodiscard]] int level(std::size_t i) const {
    return level_bytes() == 1 ? levels[i] : levels[2 * i] + 256 * levels[2 * i + 1];
  }
};

}  // namespace crosslane::workloads::equalize
