#include "workloads/simulation/heat/reference.hpp"

#include <algorithm>
#include <array>

#include "workloads/framework/parallel.hpp"

namespace crosslane::workloads::heat {
namespace {

template <int Dimensions, class T>
void diffuse_inner_cells(const Data<T>& grid, const T* row, T* next) {
  const std::int64_t width = grid.width;
  const std::int64_t plane = width * grid.height;
  const T rate = grid.rate;
  for (std::int64_t x = 1; x < width - 1; ++x) {
    T around = row[x - 1] + row[x + 1] + row[x - width] + row[x + width];
    if constexpr (Dimensions == 3) around += row[x - plane] + row[x + plane];
    next[x] = row[x] + rate * (around - 2 * Dimensions * row[x]);
  }
}

/// A cell on an edge has no terms, so any change to it is an infinite error.
template <class T>
double cell_error(const Data<T>& grid, std::int64_t index, bool inner) {
  const Wider<T> own = grid.cells[index];
  if (!inner) return relative_error(grid.next[index], own, 0);
  const std::array<std::int64_t, 3> strides{1, grid.width, grid.width * grid.height};
  Wider<T> flow = 0;
  Wider<T> magnitude = 0;
  for (int d = 0; d < grid.dimensions; ++d) {
    for (const Wider<T> other : {grid.cells[index - strides[d]], grid.cells[index + strides[d]]}) {
      flow += other - own;
      magnitude += std::abs(other) + std::abs(own);
    }
  }
  return relative_error(grid.next[index], own + grid.rate * flow,
                        std::abs(own) + grid.rate * magnitude);
}

}  // namespace

template <class T>
void diffuse_serially(const Data<T>& grid, Progress& progress) {
  const std::int64_t rows = grid.height * grid.depth;
  const std::int64_t rows_between_reports = 1 + (1 << 18) / grid.width;
  for (std::int64_t r = 0; r < rows; ++r) {
    const T* const row = &grid.cells[r * grid.width];
    T* const next = &grid.next[r * grid.width];
    if (grid.is_inner_row(r % grid.height, r / grid.height)) {
      next[0] = row[0];
      next[grid.width - 1] = row[grid.width - 1];
      (grid.dimensions == 2 ? diffuse_inner_cells<2, T> : diffuse_inner_cells<3, T>)(grid, row,
                                                                                     next);
    } else {
      std::copy_n(row, grid.width, next);
    }
    if (r % rows_between_reports == 0) progress.report(r + 1, rows);
  }
}

template <class T>
Verdict check_diffused(const Data<T>& grid) {
  const double bound = (2 * grid.dimensions + 3) * unit_roundoff<T>;
  return worst_error(grid.height * grid.depth, 1 + (1 << 16) / grid.width, bound,
                     [&](std::int64_t r) {
                       const bool inner_row = grid.is_inner_row(r % grid.height, r / grid.height);
                       Verdict row;
                       for (std::int64_t x = 0; x < grid.width; ++x) {
                         const bool inner = inner_row && x > 0 && x < grid.width - 1;
                         row.include(cell_error(grid, r * grid.width + x, inner));
                       }
                       return row.error;
                     });
}

template void diffuse_serially(const Data<float>&, Progress&);
template void diffuse_serially(const Data<double>&, Progress&);
template Verdict check_diffused(const Data<float>&);
template Verdict check_diffused(const Data<double>&);

}  // namespace crosslane::workloads::heat
