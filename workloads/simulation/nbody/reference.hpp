#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/simulation/nbody/data.hpp"

namespace crosslane::workloads::nbody {

template <class T>
void accelerate_serially(const Data<T>& data, Progress& progress);

/// Holds the accelerations, or a sample that `seed` picks, against sums in higher precision.
template <class T>
[[nodiscard]] Verdict check_accelerations(const Data<T>& data, std::uint64_t seed);

}  // namespace crosslane::workloads::nbody
