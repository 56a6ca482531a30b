#pragma once

#include "workloads/nbody/data.hpp"
#include "workloads/progress.hpp"
#include "workloads/verdict.hpp"

namespace crosslane::workloads::nbody {

template <class T>
void accelerate_serially(const Data<T>& data, Progress& progress);

/// Holds the accelerations, or a sample that `seed` picks, against sums in higher precision.
template <class T>
[[nodiscard]] Verdict check_accelerations(const Data<T>& data, std::uint64_t seed);

}  // namespace crosslane::workloads::nbody
