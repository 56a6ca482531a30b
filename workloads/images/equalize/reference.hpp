#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/images/equalize/data.hpp"

namespace crosslane::workloads::equalize {

template <class T>
void equalize_serially(const Data<T>& data, Progress& progress);

/// Proves every level right without finding a threshold. The error is in levels.
template <class T>
[[nodiscard]] Verdict check_levels(const Data<T>& data);

}  // namespace crosslane::workloads::equalize
