#pragma once

#include <crosslane/border.hpp>

#include <span>

#include "workloads/images/layout.hpp"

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

/// One step as peers see it. Sample is `std::uint8_t` or `std::uint16_t`.
template <class Sample>
struct Data : Turn {
  std::span<const Sample> image;
  std::span<Sample> rotated;
};

}  // namespace crosslane::workloads::rotate
