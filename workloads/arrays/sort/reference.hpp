#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/arrays/sort/data.hpp"

namespace crosslane::workloads::sort {

template <class T>
void sort_serially(const Data<T>& data, Progress& progress);

/// The error is 1 unless the output is a stable, ascending permutation of the input.
template <class T>
[[nodiscard]] Verdict check_order(const Data<T>& data);

}  // namespace crosslane::workloads::sort
