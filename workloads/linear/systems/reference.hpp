#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/linear/systems/data.hpp"

namespace crosslane::workloads::linear_systems {

/// Each row's place in a sweep: a row meets the new components of those with an earlier place, and
/// the old ones of the rest. Empty for Jacobi's method, in which all are old.
using Places = std::span<const std::uint32_t>;

template <class T>
void step_serially(const Data<T>& data, Places places, Progress& progress);

/// Holds `next`, or a sample that `seed` picks, against a step in higher precision. Each row is
/// judged by the new components that it met, so errors do not add up along a sweep.
template <class T>
[[nodiscard]] Verdict check_step(const Data<T>& data, Places places, std::uint64_t seed);

}  // namespace crosslane::workloads::linear_systems
