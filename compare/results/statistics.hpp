#pragma once

#include <algorithm>
#include <vector>

namespace crosslane::tool {

/// The noise of a median, as a share of it. One or two samples show none, so a tenth is assumed.
constexpr double noise_share(double spread, int samples) {
  return samples > 0 && samples < 3 ? std::max(spread, 0.1) : spread;
}

/// Repeated timings of one thing. There must be at least one before any is asked for.
class Samples {
 public:
  void add(double seconds);

  [[nodiscard]] int count() const { return static_cast<int>(sorted_.size()); }
  [[nodiscard]] double median() const { return quantile(0.5); }
  [[nodiscard]] double least() const { return sorted_.front(); }
  /// The interquartile range over the median.
  [[nodiscard]] double spread() const;
  /// Whether the median is known to about half a percent.
  [[nodiscard]] bool steady() const;

 private:
  [[nodiscard]] double quantile(double share) const;

  std::vector<double> sorted_;
};

}  // namespace crosslane::tool
