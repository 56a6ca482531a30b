#pragma once

#include <span>

#include "compare/results/saved.hpp"
#include "workloads/framework/problem.hpp"

namespace crosslane::tool {

/// What a saved `compare` command says of a workload's input. The command may be another release's
/// or another program's, so options that neither the tool nor the catalogue has are taken to count.
[[nodiscard]] StatedInput stated_input(std::vector<std::string> arguments,
                                       const std::string& workload,
                                       std::span<const workloads::Workload> catalogue);

}  // namespace crosslane::tool
