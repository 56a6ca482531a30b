#include "compare/report/html/bar_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compare/report/text/fitting.hpp"

namespace crosslane::tool {
namespace {

class BarPainter {
 public:
  Drawing paint(const BarChart& chart) {
    for (const BarGroup& group : chart.groups) {
      write_name(group);
      const int top = drawing_.height;
      const std::size_t beneath = drawing_.markup.size();
      for (const std::vector<BarPiece>& bar : group.bars) paint_bar(bar);
      drawing_.markup.insert(beneath, grid(chart.ticks, top - 2, drawing_.height));
      drawing_.height += 6;
    }
    for (const Scale::Tick& tick : chart.ticks) {
      drawing_.markup += centred_text(x_of(tick.place), drawing_.height + 11, 0, width, tick.label);
    }
    if (!chart.ticks.empty()) drawing_.height += line_height + 2;
    paint_key(chart.key);
    if (!chart.remark.empty()) write(chart.remark, R"(font-size="11")", room + 12);
    return drawing_;
  }

 private:
  static constexpr int width = 400;
  static constexpr int line_height = 18;
  static constexpr int bar_height = 11;
  static constexpr auto room = static_cast<std::size_t>(width / character_width);

  static double x_of(double place) {
    return 1 + (width - 2) * (std::isnan(place) ? 0 : std::clamp(place, 0.0, 1.0));
  }

  static std::string grid(const std::vector<Scale::Tick>& ticks, int top, int bottom) {
    std::string path;
    for (const Scale::Tick& tick : ticks) {
      path += fmt::format("M{:.1f} {}V{}", x_of(tick.place), top, bottom);
    }
    return path.empty() ? path : fmt::format(R"(<path class="grid" stroke="#ddd" d="{}"/>)", path);
  }

  /// Returns the length of the last line.
  std::size_t write(const std::string& text, const char* attributes, std::size_t most = room) {
    const Cells lines = broken_into_lines(text, most);
    for (const std::string& line : lines) {
      drawing_.markup += svg_text(0, drawing_.height + 13, attributes, line);
      drawing_.height += line_height;
    }
    return lines.back().size();
  }

  void write_name(const BarGroup& group) {
    const std::size_t taken =
        write(group.name, group.is_bold ? R"(class="ink" font-weight="600")" : R"(class="ink")");
    if (taken + group.figures.size() + 1 > room) drawing_.height += line_height;
    drawing_.markup +=
        svg_text(width, drawing_.height - 5, R"(class="ink" text-anchor="end")", group.figures);
  }

  void paint_bar(const std::vector<BarPiece>& pieces) {
    const int top = drawing_.height;
    for (const BarPiece& piece : pieces) {
      const double left = x_of(std::min(piece.from, piece.to));
      drawing_.markup += fmt::format(
          R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="{}" opacity="{}">)"
          "<title>{}</title></rect>",
          left, top, std::max(1.0, x_of(std::max(piece.from, piece.to)) - left), bar_height,
          piece.colour, piece.opacity, escape_markup(piece.title));
      if (!piece.error) continue;
      drawing_.markup += fmt::format(
          R"(<path class="error-bar" stroke="#222" stroke-width="1.3" d="M{0:.1f} {2}v7m0-3.5H{1:.1f}m0-3.5v7"/>)",
          x_of(piece.error->first), x_of(piece.error->second), top + 2);
    }
    drawing_.height += bar_height + 2;
  }

  void paint_key(const std::vector<BarPiece>& key) {
    double x = 0;
    for (const BarPiece& piece : key) {
      drawing_.markup +=
          fmt::format(R"(<rect x="{:.1f}" y="{}" width="10" height="10" fill="{}" opacity="{}"/>)",
                      x, drawing_.height + 4, piece.colour, piece.opacity);
      drawing_.markup += svg_text(x + 14, drawing_.height + 13, "", piece.title);
      x += 26 + character_width * static_cast<double>(piece.title.size());
    }
    if (!key.empty()) drawing_.height += line_height;
  }

  Drawing drawing_{.width = width};
};

}  // namespace

Drawing drawing_of(const BarChart& chart) { return BarPainter().paint(chart); }

}  // namespace crosslane::tool
