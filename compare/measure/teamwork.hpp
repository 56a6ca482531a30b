#pragma once

// What `run` and `compare` do for a job on several devices or ranks.

#include <string>
#include <vector>

#include "compare/cli/settings.hpp"
#include "compare/results/contribution.hpp"
#include "workloads/framework/problem.hpp"

namespace crosslane::tool {

/// Whether a name of `--backend` is that of a team, as "cuda+openmp" is.
[[nodiscard]] inline bool names_team(std::string_view name) {
  return name.find_first_of("+=") != std::string_view::npos;
}

/// A team as one device of a comparison.
[[nodiscard]] DeviceInfo describe_team(const Team& team);

/// Throws `UsageError` unless the workload runs on a team.
void require_spreadable(const workloads::Workload& workload);

/// Throws `UsageError`, which says that the ranks differ in `what`, unless all give the same text.
void require_agreement(const Ranks& ranks, const std::string& text, std::string_view what);

/// All that ranks must have in common before they load a problem. Throws `UsageError`.
void require_same_request(const Ranks& ranks, const Settings& settings);

/// Each rank's text, in their order.
[[nodiscard]] std::vector<std::string> texts_of(const Ranks& ranks, const std::string& own);

/// Moves all ranks' warnings to the first.
void gather_warnings(const Ranks& ranks, io::Warnings& warnings);

/// Those of all ranks.
[[nodiscard]] std::vector<Contribution> contributions_to(const Spread& spread);

/// Ends the program for `error`, and with it all ranks. Only one of them speaks.
[[nodiscard]] int fail_with(const std::exception& error);

}  // namespace crosslane::tool
