#pragma once

#include <span>
#include <string_view>

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads {

/// Every workload, in the order in which they are listed and compared.
[[nodiscard]] std::span<const Workload> catalogue();

/// Throws `UsageError`, naming those that exist, if there is no such workload.
[[nodiscard]] const Workload& find_workload(std::string_view name,
                                            std::span<const Workload> among = catalogue());

}  // namespace crosslane::workloads
