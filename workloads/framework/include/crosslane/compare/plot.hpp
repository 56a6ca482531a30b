#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace crosslane::compare {

struct Axis {
  std::string label;
  bool logarithmic = false;
};

/// Points that cannot be drawn (not finite, or not positive on a logarithmic axis) are left out.
/// There may be any number of them: drawing thins them to the picture's resolution.
struct Series {
  enum class Mark : std::uint8_t {
    line,
    dots,
    /// `x` holds the bars' edges, one more than there are heights.
    bars,
  };

  /// For the legend; may be empty.
  std::string name;
  Mark mark = Mark::line;
  std::vector<double> x, y;
};

struct Chart {
  std::string title;
  Axis x, y;
  std::vector<Series> series;
  /// Whether a unit is as long on both axes, as on a map.
  bool keeps_shape = false;
};

/// What `--plot` draws: charts, one below the other.
using Plot = std::vector<Chart>;

}  // namespace crosslane::compare
