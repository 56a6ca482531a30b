#pragma once

#include <cstddef>

namespace crosslane::peers::openmp {
namespace {

// Short sums in T are added up in higher precision, since one long sum in T would miss the error
// bound.
constexpr std::size_t block_length = 2048;

template <class T>
T block_dot(const T* a, const T* b, std::size_t count) {
  T sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace
}  // namespace crosslane::peers::openmp
