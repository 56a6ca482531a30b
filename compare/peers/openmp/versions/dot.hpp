#pragma once

#include <algorithm>

#include "compare/peers/data.hpp"
#include "compare/peers/openmp/versions/products.hpp"

namespace crosslane::peers::openmp {
namespace {

template <class T>
void parallel_dot(const Arrays<T>& data, int threads) {
  const std::size_t count = data.a.size();
  compare::Wider<T> sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum) num_threads(threads)
  for (std::size_t first = 0; first < count; first += block_length) {
    sum += block_dot(&data.a[first], &data.b[first], std::min(block_length, count - first));
  }
  data.out[0] = static_cast<T>(sum);
}

}  // namespace
}  // namespace crosslane::peers::openmp
