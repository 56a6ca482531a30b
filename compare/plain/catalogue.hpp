#pragma once

#include <crosslane/compare/workload.hpp>

#include <span>

namespace crosslane::plain {

/// The workloads of `--plain`, from their module. Throws `UsageError` if this build lacks it.
[[nodiscard]] std::span<const compare::Workload> catalogue();

}  // namespace crosslane::plain
