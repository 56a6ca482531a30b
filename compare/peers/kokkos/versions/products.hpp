#pragma once

#include "compare/peers/kokkos/versions/load_run.hpp"

namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

template <int Length, class T>
KOKKOS_INLINE_FUNCTION T run_product(const T* a, const T* b, std::int64_t i, std::int64_t count) {
  T sum = 0;
#ifdef KOKKOS_ENABLE_CUDA
  const auto left = load_run<Length>(a, i, count);
  const auto right = load_run<Length>(b, i, count);
  for (int k = 0; k < Length; ++k) sum += left.at[k] * right.at[k];
#else
  // Kokkos's own vector ranges leave a CPU's sums scalar, unless the math is fast.
  const std::int64_t end = std::min((i + 1) * Length, count);
#pragma omp simd reduction(+ : sum)
  for (std::int64_t k = i * Length; k < end; ++k) sum += a[k] * b[k];
#endif
  return sum;
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
