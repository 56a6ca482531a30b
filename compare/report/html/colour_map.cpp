#include "compare/report/html/colour_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compare/report/html/svg.hpp"

namespace crosslane::tool {
namespace {

constexpr int shades = 64;
constexpr std::int64_t most_blocks = 200;

/// From dark to light, so that it reads without colour too. Past the last shade comes the grey of
/// what is not finite.
std::string shade_colour(int shade) {
  if (shade == shades) return "#999";
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{10, 10, 50}, {90, 30, 130}, {200, 60, 80}, {245, 150, 30}, {255, 245, 180}}};
  const double at = shade * (stops.size() - 1.0) / (shades - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(at), stops.size() - 2);
  std::string colour = "#";
  for (std::size_t k = 0; k < 3; ++k) {
    colour += fmt::format("{:02x}",
                          std::lround(std::lerp(stops[below][k], stops[below + 1][k], at - below)));
  }
  return colour;
}

struct BlockMeans {
  std::int64_t columns, rows;
  /// Wider than the values, whose sums and differences may overflow.
  std::vector<long double> means;
  long double least = HUGE_VALL, most = -HUGE_VALL;

  explicit BlockMeans(const compare::HeatMap& map)
      : columns(std::min(map.width, most_blocks)),
        rows(std::min(map.height, most_blocks)),
        means(columns * rows) {
    std::vector<std::int64_t> counts(means.size());
    for (std::int64_t y = 0; y < map.height; ++y) {
      for (std::int64_t x = 0; x < map.width; ++x) {
        const std::int64_t block = y * rows / map.height * columns + x * columns / map.width;
        means[block] += map.value(x, y);
        ++counts[block];
      }
    }
    for (std::size_t k = 0; k < means.size(); ++k) {
      means[k] /= counts[k];
      if (!std::isfinite(means[k])) continue;
      least = std::min(least, means[k]);
      most = std::max(most, means[k]);
    }
  }

  [[nodiscard]] int shade(std::int64_t x, std::int64_t y) const {
    const long double mean = means[y * columns + x];
    if (!std::isfinite(mean)) return shades;
    return most > least
               ? std::min(static_cast<int>((mean - least) / (most - least) * shades), shades - 1)
               : 0;
  }
};

std::string colour_key(const BlockMeans& blocks, const compare::HeatMap& map, double right) {
  constexpr int shade_width = 2;
  constexpr int label_width = 86;
  const double left = right - label_width - shades * shade_width;
  std::string remark;
  if (blocks.columns < map.width || blocks.rows < map.height) remark = "means of blocks of cells";
  if (!std::ranges::all_of(blocks.means, [](long double mean) { return std::isfinite(mean); })) {
    remark += remark.empty() ? "grey: not finite" : "; grey: not finite";
  }
  std::string text = svg_text(0, -10, "", remark);
  if (blocks.least > blocks.most) return text;
  for (int shade = 0; shade < shades; ++shade) {
    text += fmt::format(R"(<path fill="{}" d="M{} -21h{}v13h-{}z" shape-rendering="crispEdges"/>)",
                        shade_colour(shade), left + shade * shade_width, shade_width, shade_width);
  }
  return text +
         svg_text(left - 6, -10, R"(text-anchor="end")", fmt::format("{:.4g}", blocks.least)) +
         svg_text(right - label_width + 6, -10, "", fmt::format("{:.4g}", blocks.most));
}

}  // namespace

std::string heat_map_markup(const compare::HeatMap& map, const MapPlace& place, double key_right) {
  const BlockMeans blocks(map);
  std::array<std::string, shades + 1> paths;
  for (std::int64_t y = 0; y < blocks.rows; ++y) {
    for (std::int64_t x = 0, end = 0; x < blocks.columns; x = end) {
      while (end < blocks.columns && blocks.shade(end, y) == blocks.shade(x, y)) ++end;
      paths[blocks.shade(x, y)] += fmt::format("M{} {}H{}v1H{}z", x, y, end, x);
    }
  }
  std::string text =
      fmt::format(R"svg(<g shape-rendering="crispEdges" transform="matrix({} 0 0 {} {} {})">)svg",
                  (place.right - place.left) / blocks.columns,
                  (place.top - place.bottom) / blocks.rows, place.left, place.bottom);
  for (int shade = 0; shade <= shades; ++shade) {
    if (paths[shade].empty()) continue;
    text += fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", shade_colour(shade), paths[shade]);
  }
  return text + "</g>\n" + colour_key(blocks, map, key_right);
}

}  // namespace crosslane::tool
