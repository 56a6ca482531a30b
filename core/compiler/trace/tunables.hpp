#pragma once

#include "core/compiler/trace/trace.hpp"

namespace crosslane::trace {

/// What the user has set a kernel's tunable to.
std::optional<int> override_of(const Environment& environment, std::string_view kernel,
                               std::string_view name);

/// The value of a tunable, whose own is the default. It enters the tunable in `traced`.
int read_tunable(TracedKernel& traced, std::string_view kernel, const Environment& environment,
                 const ir::PassTunable& tunable);

/// Gives the passes' tunables their values.
void read_choices(TracedKernel& traced, const Environment& environment);

}  // namespace crosslane::trace
