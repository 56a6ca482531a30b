#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::convolve {

enum class Border : std::uint8_t { clamp, mirror, wrap, zero };

/// One step as peers see it. In each of the passes, a sample at (x, y) becomes the sum of
/// weights[j * mask_width + i] * sample(x + i - mask_width / 2, y + j - mask_height / 2), rounded
/// and held within 0 and `max_value`. Sample is `std::uint8_t` or `std::uint16_t`.
template <class Sample>
struct Data {
  std::int64_t width = 0;
  std::int64_t height = 0;
  /// With 2 or 4 channels the last is alpha, which is copied.
  int channels = 0;
  int max_value = 0;
  /// Interleaved, without padding, like `filtered`.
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
