#pragma once

// Which snapshot of one run stands for which of another. Threads and processes read in any order,
// solvers take a step more or less, and the library launches other kernels on other devices.

#include "compare/program/agreement.hpp"
#include "compare/program/logbook.hpp"

namespace crosslane::tool::programs {

struct Match {
  /// Null if the other run has no counterpart.
  const observation::Snapshot* found = nullptr;
  Deviation deviation;

  [[nodiscard]] bool agrees() const { return found != nullptr && deviation.is_tolerated(); }
  [[nodiscard]] bool differs() const { return found != nullptr && !deviation.is_tolerated(); }
};

/// One for each of the snapshots of `expected`.
[[nodiscard]] std::vector<Match> match_snapshots(const Observations& expected,
                                                 const Observations& found, Tolerance tolerance);

}  // namespace crosslane::tool::programs
