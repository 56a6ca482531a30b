#pragma once

#include "workloads/jacobi/data.hpp"
#include "workloads/progress.hpp"
#include "workloads/verdict.hpp"

namespace crosslane::workloads::jacobi {

template <class T>
void step_serially(const Data<T>& data, Progress& progress);

/// Holds `next`, or a sample that `seed` picks, against a step in higher precision.
template <class T>
[[nodiscard]] Verdict check_step(const Data<T>& data, std::uint64_t seed);

}  // namespace crosslane::workloads::jacobi
