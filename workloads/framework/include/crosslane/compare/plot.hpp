#pragma once

#include <cstdint>
#include <functional>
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

/// A value for each cell of a grid, drawn as a colour. The cell (x, y) lies at those coordinates.
/// Where there are more cells than the picture resolves, it shows the means of blocks.
struct HeatMap {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::function<double(std::int64_t x, std::int64_t y)> value;
};

struct Chart {
  std::string title;
  Axis x, y;
  std::vector<Series> series;
  /// Whether a unit is as long on both axes, as on a map.
  bool keeps_shape = false;
  /// Lies beneath the series, if it has cells. It needs axes that are not logarithmic.
  HeatMap heat_map{};
};

/// What `--plot` draws: charts, one below the other.
using Plot = std::vector<Chart>;

}  // namespace crosslane::compare
