#pragma once

#include <memory>

#include "workloads/framework/run.hpp"
#include "workloads/images/convolve/filter.hpp"

namespace crosslane::workloads::convolve {

/// A run whose step is all the passes of `filter`, which must outlive it.
template <class Sample>
[[nodiscard]] std::unique_ptr<Run> start_passes(const Device& device, const Filter<Sample>& filter);

}  // namespace crosslane::workloads::convolve
