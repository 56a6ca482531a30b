#pragma once

#include "compare/cli/settings.hpp"
#include "compare/results/comparison.hpp"

namespace crosslane::tool::programs {

/// Runs the settings' command on each device: to check it, and then to time it. Fills in the
/// machine and the rows, and returns sentences on the whole. After an interruption it has what was
/// timed.
std::vector<Conclusion> measure_program(const Settings& settings, Comparison& comparison);

}  // namespace crosslane::tool::programs
