#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/linear/lu/data.hpp"

namespace crosslane::workloads::lu {

/// The power of two that brings `largest` near 1.
template <class T>
T weight_for(T largest) {
  constexpr T least = std::numeric_limits<T>::min();
  return std::ldexp(T{1}, -std::ilogb(std::clamp(largest, least, 1 / least)));
}

template <class T>
void solve_serially(const Data<T>& data, Progress& progress);

/// The backward error of x, which unlike its distance from the solution does not depend on the
/// condition of A.
template <class T>
[[nodiscard]] Verdict check_solution(const Data<T>& data);

template <class T>
struct Residual {
  /// b - A x, computed in higher precision.
  std::vector<T> components;
  /// Its length over that of b, or over 1 where b is zero.
  double against_b = 0;
  /// The worst component over the magnitudes of its equation's terms, which no scaling changes.
  Verdict against_terms;
};

template <class T>
[[nodiscard]] Residual<T> residual_of(const Data<T>& data);

}  // namespace crosslane::workloads::lu
