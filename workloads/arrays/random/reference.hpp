#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/arrays/random/data.hpp"

namespace crosslane::workloads::random_numbers {

template <class T>
void draw_serially(const Data<T>& data, Progress& progress);

/// Bits and uniform numbers must be equal; normal ones are held against higher precision.
template <class T>
[[nodiscard]] Verdict check_drawn(const Data<T>& data);

}  // namespace crosslane::workloads::random_numbers
