#pragma once

#include <map>
#include <string>

#include <crosslane/compare/plot.hpp>
#include "compare/report/html/markup.hpp"

namespace crosslane::tool {

/// A picture that needs no other file. Its size follows its resolution, not the number of points.
[[nodiscard]] std::string svg_of(const compare::Plot& plot);

/// Okabe and Ito's colours, which colour-blind readers tell apart. They repeat after seven.
[[nodiscard]] const char* colour_of(std::size_t series);

/// How a series of a `Figure` looks.
struct Stroke {
  std::string colour;
  /// 0 is a bold line with filled points. Others are thin and dashed, with hollow shapes.
  std::size_t pattern = 0;
  bool has_points = true;
};

/// A small chart for a page, which sets its title and legend.
struct Figure {
  compare::Chart chart;
  /// One for each series.
  std::vector<Stroke> strokes;
  /// Labels for the x axis, in place of round numbers.
  std::map<double, std::string> x_labels;
  std::string (*y_label)(double) = nullptr;
};

[[nodiscard]] Html inline_svg(const Figure& figure);

/// A short piece of line, for a legend.
[[nodiscard]] Html swatch(const Stroke& stroke);

}  // namespace crosslane::tool
