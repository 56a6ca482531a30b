#pragma once

#include <algorithm>

#include "compare/peers/data.hpp"
#include "compare/peers/openmp/versions/products.hpp"

namespace crosslane::peers::openmp {
namespace {

template <class T>
T row_product(const System<T>& data, std::size_t row) {
  const std::size_t order = data.x.size();
  T sum = 0;
  if (data.is_dense()) {
    for (std::size_t first = 0; first < order; first += block_length) {
      sum += block_dot(&data.values[row * order + first], &data.x[first],
                       std::min(block_length, order - first));
    }
  } else {
    for (std::size_t k = data.row_starts[row]; k < data.row_starts[row + 1]; ++k) {
      sum += data.values[k] * data.x[data.columns[k]];
    }
  }
  return sum;
}

template <class T>
void run_loops(const System<T>& data, int threads) {
#pragma omp parallel for schedule(static) num_threads(threads)
  for (std::size_t row = 0; row < data.x.size(); ++row) {
    data.next[row] = data.x[row] + (data.b[row] - row_product(data, row)) / data.diagonal[row];
  }
}

}  // namespace
}  // namespace crosslane::peers::openmp
