#pragma once

#include <string>
#include <vector>

namespace crosslane::tool {

/// Lays the values of an axis on the stretch from 0 to 1.
class Scale {
 public:
  struct Tick {
    double place;
    std::string label;
    double value;
  };

  explicit Scale(bool logarithmic) : logarithmic_(logarithmic) {}

  [[nodiscard]] bool can_show(double value) const;
  void include(double value);
  /// Adds a margin. Call it once, after the last `include`.
  void finish();
  /// Grows on both sides until `span` is as given.
  void widen_to(long double span);

  [[nodiscard]] long double span() const { return high_ - low_; }
  /// Values that cannot be shown lie at 0.
  [[nodiscard]] double place_of(double value) const;
  /// At most `most` round values.
  [[nodiscard]] std::vector<Tick> ticks(int most) const;

 private:
  [[nodiscard]] long double stretched(double value) const;

  bool logarithmic_;
  // Wider than the values, whose difference may overflow. Empty while low exceeds high.
  long double low_ = 1, high_ = 0;
};

}  // namespace crosslane::tool
