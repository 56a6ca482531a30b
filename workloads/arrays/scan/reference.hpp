#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/arrays/scan/data.hpp"

namespace crosslane::workloads::scan {

template <class T>
void scan_serially(const Data<T>& data, Progress& progress);

/// Holds every sum against one in higher precision.
template <class T>
[[nodiscard]] Verdict check_sums(const Data<T>& data);

}  // namespace crosslane::workloads::scan
