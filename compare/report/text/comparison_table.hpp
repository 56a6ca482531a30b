#pragma once

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// The devices, one table of all rows, its footnotes, and the verdicts.
[[nodiscard]] std::string comparison_table(const Comparison& comparison, Math math);
[[nodiscard]] std::string survey_table(const Comparison& survey, Math math);

}  // namespace crosslane::tool
