#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::equalize {

/// One step as peers see it. Of the n samples that are not NaN, threshold k is the one at position
/// ceil((k + 1) * n / level_count) in sorted order, counting from 1. A sample's level is the number
/// of thresholds below it.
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
