#pragma once

#include "compare/cli/settings.hpp"

namespace crosslane::tool {

/// Throws `UsageError`. `arguments` leave out the program's name.
[[nodiscard]] Settings parse_command_line(const std::vector<std::string>& arguments,
                                          std::span<const workloads::Workload> catalogue);

}  // namespace crosslane::tool
