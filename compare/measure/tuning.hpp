#pragma once

// A child process searches, so that a candidate which crashes or hangs costs only itself.

#include "compare/cli/settings.hpp"
#include "compare/results/tuning.hpp"

namespace crosslane::tool {

[[nodiscard]] Tuning tune_workload(const workloads::Workload& workload, const std::string& device,
                                   const Settings& settings);

}  // namespace crosslane::tool
