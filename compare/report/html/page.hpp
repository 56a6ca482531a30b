#pragma once

#include "compare/cli/settings.hpp"
#include "compare/results/saved.hpp"

namespace crosslane::tool {

/// One HTML page that needs no script and no other file. Runs that must be told apart are named
/// A, B and so on.
[[nodiscard]] std::string page_of(const std::vector<SavedComparison>& runs);

/// With the source of each version.
[[nodiscard]] std::string survey_page(const Comparison& survey, const Settings& settings);

}  // namespace crosslane::tool
