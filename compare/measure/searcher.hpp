#pragma once

// The child process of `tune`.

#include "compare/cli/settings.hpp"

#include <crosslane/tune_job.hpp>

namespace crosslane::tool {

[[nodiscard]] std::vector<std::string> searcher_arguments(const std::string& workload,
                                                          const std::string& device,
                                                          const TunePlan& plan,
                                                          const Settings& settings);

[[nodiscard]] bool is_searcher_call(const std::vector<std::string>& arguments);

/// Announces each run, sends each trial, and ends with the result or a refusal.
int serve_as_searcher(const std::vector<std::string>& arguments,
                      std::span<const workloads::Workload> catalogue);

}  // namespace crosslane::tool
