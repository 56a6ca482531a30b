#pragma once

#include "compare/program/matching.hpp"
#include "compare/program/runner.hpp"

namespace crosslane::tool::programs {

/// The launch at which a difference starts.
struct Culprit {
  std::string kernel;
  observation::Writer writer;
  /// As `describe_deviation` has it.
  std::string difference;
};

/// Runs the program on both devices again, a few times, to follow what is read back to the first
/// output that differs. `first_run` was on `first`. Nothing if the difference does not show again.
[[nodiscard]] std::optional<Culprit> find_culprit(Runner& runner, const Observations& first_run,
                                                  const std::string& first,
                                                  const std::string& other, Tolerance tolerance);

}  // namespace crosslane::tool::programs
