#pragma once

#include <algorithm>

#include "compare/peers/data.hpp"

namespace crosslane::peers::openmp {
namespace {

template <int Dimensions, class T>
void diffuse(const Grid<T>& grid, int threads) {
  const std::int64_t width = grid.width;
  const std::int64_t plane = width * grid.height;
  const T rate = grid.rate;
#pragma omp parallel for collapse(2) schedule(static) num_threads(threads)
  for (std::int64_t z = 0; z < grid.depth; ++z) {
    for (std::int64_t y = 0; y < grid.height; ++y) {
      const T* in = &grid.cells[z * plane + y * width];
      T* out = &grid.next[z * plane + y * width];
      if (!grid.is_inner_row(y, z)) {
        std::copy_n(in, width, out);
        continue;
      }
      out[0] = in[0];
#pragma omp simd
      for (std::int64_t x = 1; x < width - 1; ++x) {
        const T flat = (in[x - 1] + in[x + 1]) + (in[x - width] + in[x + width]);
        const T around = Dimensions == 2 ? flat : flat + (in[x - plane] + in[x + plane]);
        out[x] = in[x] + rate * (around - 2 * Dimensions * in[x]);
      }
      out[width - 1] = in[width - 1];
    }
  }
}

template <class T>
void run_loops(const Grid<T>& grid, int threads) {
  if (grid.dimensions == 2) return diffuse<2>(grid, threads);
  diffuse<3>(grid, threads);
}

}  // namespace
}  // namespace crosslane::peers::openmp
