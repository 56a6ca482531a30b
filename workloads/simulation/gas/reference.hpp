#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/simulation/gas/data.hpp"

namespace crosslane::workloads::gas {

template <class T>
void step_serially(const Data<T>& gas, Progress& progress);

/// Holds every position and velocity of `after` against a step in higher precision.
template <class T>
[[nodiscard]] Verdict check_step(const Data<T>& gas);

}  // namespace crosslane::workloads::gas
