#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/arrays/reduce/data.hpp"

namespace crosslane::workloads::reduce {

template <class T>
void reduce_serially(const Data<T>& data, Progress& progress);

/// Holds a sum against one in higher precision; an extreme and its index must be exact.
template <class T>
[[nodiscard]] Verdict check_reduced(const Data<T>& data);

}  // namespace crosslane::workloads::reduce
