#pragma once

#include "workloads/framework/progress.hpp"
#include "workloads/framework/verdict.hpp"
#include "workloads/simulation/heat/data.hpp"

namespace crosslane::workloads::heat {

template <class T>
void diffuse_serially(const Data<T>& grid, Progress& progress);

/// Holds every cell of `next` against a step in higher precision.
template <class T>
[[nodiscard]] Verdict check_diffused(const Data<T>& grid);

}  // namespace crosslane::workloads::heat
