#pragma once

#include <memory>

#include "workloads/framework/spreading.hpp"
#include "workloads/simulation/nbody/system.hpp"

namespace crosslane::workloads::nbody {

/// A run whose step fills `system.accelerations`, and which is solved into `system.after`.
template <class T>
[[nodiscard]] std::unique_ptr<Run> start_simulation(const Device& device, System<T>& system);

/// The same on a team. Every rank has the whole system.
template <class T>
[[nodiscard]] SpreadRun spread_simulation(const Team& team, System<T>& system);

}  // namespace crosslane::workloads::nbody
