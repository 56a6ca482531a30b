#pragma once

#include "compare/cli/settings.hpp"
#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// Finds the devices and measures every row that the settings ask for, with its standing. An
/// interruption ends it early. If it throws, `comparison` holds the inputs that were finished.
void measure_comparison(const Settings& settings, Comparison& comparison);

}  // namespace crosslane::tool
