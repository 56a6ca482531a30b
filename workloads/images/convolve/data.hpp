#pragma once

#include <crosslane/border.hpp>

#include <span>

#include "workloads/images/layout.hpp"

namespace crosslane::workloads::convolve {

/// One step as peers see it. In each of the passes, a sample at (x, y) becomes the sum of
/// weights[j * mask_width + i] * sample(x + i - mask_width / 2, y + j - mask_height / 2), rounded
/// and held within 0 and `max_value`; alpha is copied. Sample is `std::uint8_t` or `std::uint16_t`.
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
