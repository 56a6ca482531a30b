#pragma once

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// The verdicts, one table of all rows, its footnotes, and the devices. All fits the terminal,
/// except that a `wide` table has every column.
[[nodiscard]] std::string comparison_table(const Comparison& comparison, Math math, bool wide);
[[nodiscard]] std::string survey_table(const Comparison& survey, Math math, bool wide);

}  // namespace crosslane::tool
