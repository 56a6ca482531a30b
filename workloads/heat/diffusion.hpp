#pragma once

#include <memory>

#include "workloads/heat/data.hpp"
#include "workloads/run.hpp"

namespace crosslane::workloads::heat {

/// A run that is solved after `steps` steps. What `grid` points to must outlive it.
template <class T>
[[nodiscard]] std::unique_ptr<Run> start_diffusion(const Device& device, const Data<T>& grid,
                                                   std::int64_t steps);

}  // namespace crosslane::workloads::heat
