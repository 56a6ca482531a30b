#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/arrays/bandwidth/data.hpp"

namespace crosslane::workloads::bandwidth {

/// Fills `data.out` with plain loops in T.
template <class T>
void compute_serially(const Data<T>& data, Progress& progress);

/// Holds all of `data.out` against the same operation in higher precision.
template <class T>
[[nodiscard]] Verdict check_output(const Data<T>& data);

}  // namespace crosslane::workloads::bandwidth
