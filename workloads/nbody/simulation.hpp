#pragma once

#include <memory>

#include "workloads/nbody/system.hpp"
#include "workloads/run.hpp"

namespace crosslane::workloads::nbody {

/// A run whose step fills `system.accelerations`, and which is solved into `system.after`.
template <class T>
[[nodiscard]] std::unique_ptr<Run> start_simulation(const Device& device, System<T>& system);

}  // namespace crosslane::workloads::nbody
