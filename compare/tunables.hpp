#pragma once

#include <crosslane/device.hpp>

#include <vector>

namespace crosslane::tool {

/// The tunables that the kernels read, named "kernel.name".
[[nodiscard]] std::vector<Tunable> tunables_of(const std::vector<CompiledKernel>& kernels);

/// A misspelt name would otherwise pass for a setting that makes no difference.
void warn_of_unread_tunables(const std::vector<Tunable>& set, const std::vector<Tunable>& read);

}  // namespace crosslane::tool
