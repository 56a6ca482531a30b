#pragma once

#include "compare/report/html/svg.hpp"
#include "compare/report/text/text.hpp"

namespace crosslane::tool::page {

struct Exhibit {
  std::string title;
  /// What follows the title: these, apart from empty ones, between semicolons.
  Cells details;
  Drawing drawing;
  /// What the drawing shows, under a line of headings.
  std::vector<Cells> numbers;
  /// For the exported picture, if the drawing has none of its own.
  Drawing legend{};
};

/// The drawing under its caption, with links that save it as SVG and its numbers as CSV.
[[nodiscard]] Html figure_of(const Exhibit& exhibit);

}  // namespace crosslane::tool::page
