#pragma once

// Bars that lie beneath their names, so that names may be long and screens narrow. Places run from
// 0 to 1.

#include <optional>

#include "compare/report/html/scale.hpp"
#include "compare/report/html/svg.hpp"

namespace crosslane::tool {

struct BarPiece {
  double from = 0;
  double to = 0;
  std::string colour;
  double opacity = 1;
  /// Shown under the pointer.
  std::string title{};
  /// The ends of an error bar.
  std::optional<std::pair<double, double>> error{};
};

struct BarGroup {
  std::string name;
  bool is_bold = false;
  /// Stands at the right of the name.
  std::string figures;
  /// One below the other, each of pieces side by side.
  std::vector<std::vector<BarPiece>> bars;
};

struct BarChart {
  std::vector<BarGroup> groups;
  std::vector<Scale::Tick> ticks;
  /// Each piece's colour and title.
  std::vector<BarPiece> key;
  std::string remark;
};

[[nodiscard]] Drawing drawing_of(const BarChart& chart);

}  // namespace crosslane::tool
