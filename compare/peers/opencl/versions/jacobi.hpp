#pragma once

#include "compare/peers/opencl/versions/products.hpp"

namespace crosslane::peers::opencl {

inline constexpr const char* jacobi_source = R"(
kernel void dense_jacobi(global T* next, global const T* values, global const T* diagonal,
                         global const T* b, global const T* x, int order) {
  local T sums[GROUP];
  const ulong row = get_group_id(0);
  const T sum = group_sum(share_of_dot(values + row * order, x, order), sums);
  if (get_local_id(0) == 0) next[row] = x[row] + (b[row] - sum) / diagonal[row];
}

kernel void sparse_jacobi(global T* next, global const T* values, global const T* diagonal,
                          global const T* b, global const T* x, int order,
                          global const uint* row_starts, global const uint* columns) {
  const int row = get_global_id(0);
  if (row >= order) return;
  T sum = 0;
  for (uint k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  next[row] = x[row] + (b[row] - sum) / diagonal[row];
}
)";

template <class T>
void bind_sources(OpenclPeer& peer, const System<T>& data, const Assignment& assignment) {
  const int order = narrow_count(data.x.size());
  const std::size_t group = compile_products<T>(peer, assignment.device, order, jacobi_source);
  const auto launcher = [&](const char* name, Grid grid, auto... pattern) {
    return peer.launcher(name, grid, peer.output(data.next), peer.input(data.values),
                         peer.input(data.diagonal), peer.input(data.b), peer.input(data.x), order,
                         pattern...);
  };
  peer.step = data.is_dense() ? launcher("dense_jacobi", line_of(order * group, group))
                              : launcher("sparse_jacobi", line_of(order, group_size),
                                         peer.input(data.row_starts), peer.input(data.columns));
}

}  // namespace crosslane::peers::opencl
