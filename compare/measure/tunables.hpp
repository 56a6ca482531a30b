#pragma once

#include <crosslane/team.hpp>

#include <vector>

namespace crosslane::tool {

/// The tunables that the kernels read, named "kernel.name".
[[nodiscard]] std::vector<Tunable> tunables_of(const std::vector<CompiledKernel>& kernels);

/// The remembered values that launches on the team's devices have taken.
[[nodiscard]] std::vector<Tunable> tuned_values(const Team& team);

/// Says so to the user.
[[nodiscard]] std::string describe_tuned(const std::vector<Tunable>& tuned);

/// The names of those that were set but not read.
[[nodiscard]] std::vector<std::string> unread_tunables(const std::vector<Tunable>& set,
                                                       const std::vector<Tunable>& read);

/// A misspelt name would otherwise pass for a setting that makes no difference.
void warn_of_unread_tunables(const std::vector<Tunable>& set, const std::vector<Tunable>& read);

}  // namespace crosslane::tool
