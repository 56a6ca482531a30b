#pragma once

#include <crosslane/spread.hpp>

#include "workloads/framework/description.hpp"

namespace crosslane::workloads {

/// The step of a workload with a halo, on the rows of each of a team's devices.
[[nodiscard]] std::shared_ptr<compare::Work> divide_work(const Description& problem,
                                                         const Spread& spread);

}  // namespace crosslane::workloads
