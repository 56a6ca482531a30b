#pragma once

#include "compare/program/entrant.hpp"

namespace crosslane::tool::programs {

/// Holds what each entrant has read back against the first one's, and finds out why any differs.
/// That takes further runs. Returns a sentence on how the results were checked, or nothing if no
/// entrant has any.
[[nodiscard]] std::string cross_check(std::vector<Entrant>& entrants, Runner& runner,
                                      const Settings& settings);

}  // namespace crosslane::tool::programs
