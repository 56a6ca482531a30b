#pragma once

// The files that a command reads and writes, held against each other before any work.

#include "compare/cli/settings.hpp"

namespace crosslane::tool {

/// From `--trace`, else from CROSSLANE_TRACE; empty if the command saves no timeline.
[[nodiscard]] std::string trace_path(const Settings& settings);

/// Throws `UsageError` if an output is a file that the command reads, or another output, under
/// whatever name. Only the result of `run` may replace an input. `more` are outputs whose names
/// the command has chosen itself.
void require_separate_files(const Settings& settings, const std::vector<std::string>& more = {});

/// Whether an output goes to standard output, where nothing else may then appear.
[[nodiscard]] bool writes_standard_output(const Settings& settings);

}  // namespace crosslane::tool
