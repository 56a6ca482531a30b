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
  /// For figures that are in doubt.
  bool is_faint = false;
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

/// SVG elements within a box whose corner is the origin.
struct Drawing {
  std::string markup;
  int width = 0;
  int height = 0;
};

[[nodiscard]] Drawing drawing_of(const Figure& figure);

/// The names of its series, which a page shows once for several figures.
[[nodiscard]] Drawing legend_drawing(const Figure& figure);

/// A file that needs no other, with dark text on white.
[[nodiscard]] std::string svg_file(const Drawing& drawing);

[[nodiscard]] std::string svg_text(double x, double y, std::string_view attributes,
                                   std::string_view text);

/// The room for a character of a label, in the widest of the usual fonts.
inline constexpr double character_width = 8.6;

/// Text about `x`, moved as far as it takes to stay between `left` and `right`.
[[nodiscard]] std::string centred_text(double x, double y, double left, double right,
                                       std::string_view text);

/// A short piece of line, for a legend.
[[nodiscard]] Html swatch(const Stroke& stroke);

}  // namespace crosslane::tool
