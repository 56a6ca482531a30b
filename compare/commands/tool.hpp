#pragma once

#include <span>
#include <string>
#include <vector>

#include "workloads/framework/problem.hpp"

namespace crosslane::tool {

/// All of the `crosslane` program, over the given workloads. Returns the exit code. It takes over
/// the process's signals, and starts the running executable again for each device it measures.
int run_tool(const std::vector<std::string>& arguments,
             std::span<const workloads::Workload> catalogue);

}  // namespace crosslane::tool
