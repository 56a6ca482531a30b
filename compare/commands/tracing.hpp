#pragma once

#include "compare/cli/settings.hpp"

namespace crosslane::tool {

/// Returns what `command` does. With `--trace` or CROSSLANE_TRACE, it then saves the timeline of
/// this process and its children as one file. No device may have been opened before.
int with_trace(const Settings& settings, int (*command)(const Settings&));

}  // namespace crosslane::tool
