#pragma once

// The summary of `compare --plain`.

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// No workload counts for more in a mean, so that one large gain cannot hide many small losses.
inline constexpr double highest_counted_ratio = 4;

/// The time of our kernels on one device, held against a rival's.
struct Pairing {
  struct Ratio {
    std::string workload;
    /// The rival's time over ours; nothing unless both rows are right and beyond doubt.
    std::optional<double> value;
  };

  std::string device;
  /// A peer on that device or, without one, our kernels on another.
  std::string rival_device;
  std::string rival_peer;
  Point varied;
  std::vector<Ratio> ratios;

  /// The geometric mean of those that have a value, of which there is at least one.
  [[nodiscard]] double mean() const;
  [[nodiscard]] const Ratio& worst() const;
};

/// Each device against each of its peers, and `opencl` against `cuda` on a card of the same name,
/// at each point of the varied options. One without any ratio is left out.
[[nodiscard]] std::vector<Pairing> pairings_of(const Comparison& comparison);

}  // namespace crosslane::tool
