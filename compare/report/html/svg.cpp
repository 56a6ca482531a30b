#include "compare/report/html/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>

#include "compare/report/html/colour_map.hpp"
#include "compare/report/html/scale.hpp"
#include "compare/report/text/fitting.hpp"

namespace crosslane::tool {
namespace {

using compare::Chart;
using compare::Series;
using Ticks = std::vector<Scale::Tick>;

constexpr int picture_width = 800;
constexpr int left_margin = 100, right_margin = 30, top_margin = 60, bottom_margin = 50;
constexpr int frame_width = picture_width - left_margin - right_margin;

/// The box of a figure on a page, and its frame within.
constexpr int figure_width = 440, figure_height = 272;
constexpr int figure_left = 62, figure_top = 8, figure_right = 14, figure_bottom = 46;

int frame_height(const Chart& chart) { return chart.keeps_shape ? 560 : 300; }

struct Pixel {
  double x, y;
  auto operator<=>(const Pixel&) const = default;
};

/// The data of a path. Of the points that follow each other in one column of pixels it keeps the
/// first, the highest, the lowest and the last, which looks the same.
class Pen {
 public:
  void move_through(Pixel point) {
    if (!column_.empty() && std::floor(point.x) != std::floor(column_[0].x)) flush();
    if (column_.empty()) column_.assign(4, point);
    if (point.y < column_[1].y) column_[1] = point;
    if (point.y > column_[2].y) column_[2] = point;
    column_[3] = point;
  }

  void lift() {
    flush();
    // With round caps, this shows a stroke of a single point too.
    if (is_down_) data_ += "h0";
    is_down_ = false;
  }

  std::string finish() {
    lift();
    return data_;
  }

 private:
  void flush() {
    column_.erase(std::unique(column_.begin(), column_.end()), column_.end());
    for (const Pixel& point : column_) {
      data_ += fmt::format("{}{:.1f} {:.1f}", is_down_ ? 'L' : 'M', point.x, point.y);
      is_down_ = true;
    }
    column_.clear();
  }

  std::vector<Pixel> column_;
  std::string data_;
  bool is_down_ = false;
};

std::string stroked(const Stroke& stroke, std::string_view path, const std::vector<Pixel>& points) {
  constexpr std::array dashes{"none", "6 4", "1 4", "9 4 1 4", "3 3", "12 5"};
  // A disc, a square, a diamond, two triangles and a cross, from their centre.
  constexpr std::array shapes{"m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
                              "m-3-3h6v6h-6z",
                              "m0-4l4 4-4 4-4-4z",
                              "m0-4l4 7h-8z",
                              "m0 4l4-7h-8z",
                              "m-3-3l6 6m0-6l-6 6"};
  const bool bold = stroke.pattern == 0;
  const std::size_t kind = bold ? 0 : 1 + (stroke.pattern - 1) % (dashes.size() - 1);
  std::string marks;
  for (const Pixel& point : points) {
    if (stroke.has_points) marks += fmt::format("M{:.1f} {:.1f}{}", point.x, point.y, shapes[kind]);
  }
  return fmt::format(
      R"(<path stroke="{0}" stroke-width="{1}" stroke-dasharray="{2}" fill="none" d="{3}"/>)"
      R"(<path stroke="{0}" fill="{4}" d="{5}"/>)",
      stroke.colour, bold ? 2.25 : 1.25, dashes[kind], path, bold ? stroke.colour : "none", marks);
}

/// One chart, with the top left corner of its frame at the origin.
class Canvas {
 public:
  Canvas(const Chart& chart, int width, int height)
      : chart_(chart),
        width_(width),
        height_(height),
        x_(chart.x.logarithmic),
        y_(chart.y.logarithmic) {
    for (const Series& series : chart.series) cover(series);
    if (has_cells()) {
      for (const double edge : {-0.5, chart.heat_map.width - 0.5}) x_.include(edge);
      for (const double edge : {-0.5, chart.heat_map.height - 0.5}) y_.include(edge);
    }
    x_.finish();
    y_.finish();
    if (!chart.keeps_shape) return;
    x_.widen_to(y_.span() * width_ / height_);
    y_.widen_to(x_.span() * height_ / width_);
  }

  [[nodiscard]] std::string draw() const {
    std::string text = axes(x_.ticks(9), y_.ticks(9)) + legend();
    text += svg_text(0, -34, R"(font-size="16" font-weight="bold")", chart_.title);
    text += svg_text(-height_ / 2.0, 18 - left_margin,
                     R"svg(text-anchor="middle" transform="rotate(-90)")svg", chart_.y.label);
    if (has_cells()) {
      const Pixel first = pixel(-0.5, -0.5);
      const Pixel last = pixel(chart_.heat_map.width - 0.5, chart_.heat_map.height - 0.5);
      text += heat_map_markup(chart_.heat_map, {first.x, last.x, first.y, last.y}, width_);
    }
    for (std::size_t k = 0; k < chart_.series.size(); ++k) {
      const Series& series = chart_.series[k];
      const bool filled = series.mark == Series::Mark::bars;
      const bool dotted = series.mark == Series::Mark::dots;
      text += fmt::format(R"(<path stroke="{0}" stroke-width="{1}" fill="{2}" d="{3}"/>)",
                          colour_of(k), dotted ? 3 : 1.25, filled ? colour_of(k) : "none",
                          filled   ? bars(series)
                          : dotted ? dots(series)
                                   : line(series));
      text += '\n';
    }
    return text;
  }

  /// `figure` is the one that holds the chart.
  [[nodiscard]] std::string draw_as(const Figure& figure) const {
    Ticks up = y_.ticks(8);
    for (Scale::Tick& tick : up) {
      if (figure.y_label) tick.label = figure.y_label(tick.value);
    }
    std::string text = axes(figure.x_labels.empty() ? x_.ticks(7) : spaced(figure.x_labels), up);
    // The first series lies on top.
    for (std::size_t k = chart_.series.size(); k-- > 0;) {
      const Series& series = chart_.series[k];
      std::vector<Pixel> points;
      for (std::size_t i = 0; i < series.y.size(); ++i) {
        if (shows(series, i)) points.push_back(pixel(series.x[i], series.y[i]));
      }
      const std::string path = series.mark == Series::Mark::line ? line(series) : "";
      text += fmt::format("<g{}><title>{}</title>{}</g>\n",
                          figure.strokes[k].is_faint ? R"( opacity=".35")" : "",
                          escape_markup(series.name), stroked(figure.strokes[k], path, points));
    }
    return text;
  }

 private:
  [[nodiscard]] bool has_cells() const {
    const compare::HeatMap& map = chart_.heat_map;
    return map.width > 0 && map.height > 0 && map.value && !chart_.x.logarithmic &&
           !chart_.y.logarithmic;
  }

  [[nodiscard]] bool shows(const Series& series, std::size_t i) const {
    return i < series.x.size() && x_.can_show(series.x[i]) && y_.can_show(series.y[i]);
  }

  void cover(const Series& series) {
    if (series.mark == Series::Mark::bars) {
      for (const double edge : series.x) x_.include(edge);
      y_.include(0);
    }
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      if (!shows(series, i)) continue;
      x_.include(series.x[i]);
      y_.include(series.y[i]);
    }
  }

  [[nodiscard]] Pixel pixel(double x, double y) const {
    return {x_.place_of(x) * width_, (1 - y_.place_of(y)) * height_};
  }

  [[nodiscard]] std::string line(const Series& series) const {
    Pen pen;
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      shows(series, i) ? pen.move_through(pixel(series.x[i], series.y[i])) : pen.lift();
    }
    return pen.finish();
  }

  [[nodiscard]] std::string dots(const Series& series) const {
    std::set<Pixel> taken;
    Pen pen;
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      if (!shows(series, i)) continue;
      const Pixel point = pixel(series.x[i], series.y[i]);
      if (!taken.insert({std::floor(point.x / 2), std::floor(point.y / 2)}).second) continue;
      pen.move_through(point);
      pen.lift();
    }
    return pen.finish();
  }

  [[nodiscard]] std::string bars(const Series& series) const {
    Pen pen;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      const bool ends_bar = i > 0 && i <= series.y.size();
      const bool starts_bar = i + 1 < series.x.size() && i < series.y.size();
      pen.move_through(pixel(series.x[i], ends_bar ? series.y[i - 1] : 0));
      pen.move_through(pixel(series.x[i], starts_bar ? series.y[i] : 0));
    }
    return pen.finish();
  }

  [[nodiscard]] std::string axes(const Ticks& across, const Ticks& up) const {
    const auto below = [&](double x, double y, const std::string& label) {
      return centred_text(x, height_ + y, -figure_left, width_ + figure_right, label);
    };
    std::string text;
    std::string grid;
    for (const Scale::Tick& tick : across) {
      grid += fmt::format("M{:.1f} 0V{}", tick.place * width_, height_);
      text += below(tick.place * width_, 18, tick.label);
    }
    for (const Scale::Tick& tick : up) {
      grid += fmt::format("M0 {:.1f}H{}", (1 - tick.place) * height_, width_);
      text += svg_text(-8, (1 - tick.place) * height_ + 4, R"(text-anchor="end")", tick.label);
    }
    text += below(width_ / 2.0, 40, chart_.x.label);
    return text +
           fmt::format(R"(<path class="grid" stroke="#ddd" d="{}"/>)"
                       R"(<rect class="grid" width="{}" height="{}" fill="none" stroke="#555"/>)",
                       grid, width_, height_) +
           '\n';
  }

  /// Those of `labels` that have room, from the last backwards.
  [[nodiscard]] Ticks spaced(const std::map<double, std::string>& labels) const {
    Ticks ticks;
    double free_until = HUGE_VAL;
    for (const auto& [value, text] : std::views::reverse(labels)) {
      const double place = x_.place_of(value);
      const double half_width = character_width * static_cast<double>(text.size() + 1) / 2;
      const double centre = std::max(std::min(place * width_, width_ + figure_right - half_width),
                                     half_width - figure_left);
      if (centre + half_width > free_until) continue;
      free_until = centre - half_width;
      ticks.push_back({place, text, value});
    }
    return ticks;
  }

  /// One row above the frame, with as many names as fit.
  [[nodiscard]] std::string legend() const {
    std::string text;
    double x = 0;
    for (std::size_t k = 0; k < chart_.series.size(); ++k) {
      const std::string& name = chart_.series[k].name;
      const double width = 36 + 7.5 * static_cast<double>(name.size());
      if (name.empty() || x + width > width_) continue;
      text +=
          fmt::format(R"(<path stroke="{}" stroke-width="3" d="M{} -14h14"/>)", colour_of(k), x);
      text += svg_text(x + 20, -10, "", name);
      x += width;
    }
    return text;
  }

  const Chart& chart_;
  int width_, height_;
  Scale x_, y_;
};

}  // namespace

std::string svg_of(const compare::Plot& plot) {
  std::string charts;
  int height = 0;
  for (const Chart& chart : plot) {
    charts +=
        fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", left_margin,
                    height + top_margin, Canvas(chart, frame_width, frame_height(chart)).draw());
    height += top_margin + frame_height(chart) + bottom_margin;
  }
  return svg_file({charts, picture_width, height});
}

std::string svg_file(const Drawing& drawing) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="13" stroke-linecap="round" stroke-linejoin="round">)"
      "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{2}</svg>\n",
      drawing.width, drawing.height, drawing.markup);
}

std::string svg_text(double x, double y, std::string_view attributes, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes,
                     escape_markup(text)) +
         '\n';
}

std::string centred_text(double x, double y, double left, double right, std::string_view text) {
  const Cells lines =
      broken_into_lines(text, static_cast<std::size_t>((right - left) / character_width) - 3);
  const std::string shown = lines[0] + (lines.size() > 1 ? "..." : "");
  const double half_width = character_width * static_cast<double>(shown.size()) / 2;
  return svg_text(std::max(std::min(x, right - half_width), left + half_width), y,
                  R"(text-anchor="middle")", shown);
}

const char* colour_of(std::size_t series) {
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                               "#e69f00", "#56b4e9", "#000000"};
  return colours[series % colours.size()];
}

Drawing drawing_of(const Figure& figure) {
  const Canvas canvas(figure.chart, figure_width - figure_left - figure_right,
                      figure_height - figure_top - figure_bottom);
  return {fmt::format("<g transform=\"translate({} {})\">{}</g>", figure_left, figure_top,
                      canvas.draw_as(figure)),
          figure_width, figure_height};
}

Drawing legend_drawing(const Figure& figure) {
  constexpr int line_height = 18;
  Drawing legend{.width = figure_width};
  for (std::size_t k = 0; k < figure.strokes.size(); ++k) {
    if (figure.strokes[k].is_faint) continue;
    const double y = legend.height + 9;
    legend.markup += stroked(figure.strokes[k], fmt::format("M2 {}h28", y), {{16, y}});
    for (const std::string& line : broken_into_lines(figure.chart.series[k].name, 46)) {
      legend.markup += svg_text(38, legend.height + 13, "", line);
      legend.height += line_height;
    }
  }
  return legend;
}

Html swatch(const Stroke& stroke) {
  return element("svg class='swatch' viewBox='0 0 32 12' aria-hidden='true'",
                 Html::raw(stroked(stroke, "M2 6h28", {{16, 6}})));
}

}  // namespace crosslane::tool
