#pragma once

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// A header, and a line for each row. What was not measured is empty.
[[nodiscard]] std::string comparison_csv(const Comparison& comparison);

/// A field that reads back as text: quoted where need be, and after an apostrophe where a
/// spreadsheet would take it for a formula.
[[nodiscard]] std::string csv_text(std::string text);

}  // namespace crosslane::tool
