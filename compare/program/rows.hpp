#pragma once

#include "compare/program/entrant.hpp"

namespace crosslane::tool::programs {

/// The `workload` of the row for all of a program's work on a device.
inline constexpr const char* whole_program = "(program)";

/// First the whole program, then each kernel, the longest first; each with a row for each device.
/// An entrant that was never timed has no rows, unless it failed.
[[nodiscard]] std::vector<Row> rows_of(const std::vector<Entrant>& entrants);

}  // namespace crosslane::tool::programs
