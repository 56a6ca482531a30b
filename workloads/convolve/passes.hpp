#pragma once

#include <memory>

#include "workloads/convolve/filter.hpp"
#include "workloads/run.hpp"

namespace crosslane::workloads::convolve {

/// A run whose step is all the passes of `filter`, which must outlive it.
template <class Sample>
[[nodiscard]] std::unique_ptr<Run> start_passes(const Device& device, const Filter<Sample>& filter);

}  // namespace crosslane::workloads::convolve
