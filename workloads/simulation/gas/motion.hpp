#pragma once

#include <memory>

#include "workloads/simulation/gas/data.hpp"
#include "workloads/simulation/gas/history.hpp"

namespace crosslane::workloads::gas {

/// A run that leaves its samples in `history`. All three, and what `gas` points to, must outlive
/// it.
template <class T>
[[nodiscard]] std::unique_ptr<Run> start_motion(const Device& device, const Data<T>& gas,
                                                const Setup& setup, History& history);

}  // namespace crosslane::workloads::gas
