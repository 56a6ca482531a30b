#pragma once

#include <crosslane/algorithms/gemv.hpp>

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::jacobi_versions {

/// A group takes a row, which the library's loop reads with wide loads.
inline void sweep(Out<float> next, In<float, 2> a, In<float> x, In<float> b, In<float> diagonal) {
  for_each_row_product(a, x, [&](const Index& row, const Value<float>& product) {
    next[row] = x[row] + (b[row] - product) / diagonal[row];
  });
}

inline Step kernel_step(const Device& device, const Buffer<float>& next, const View<float, 2>& a,
                        const Buffer<float>& x, const Buffer<float>& b,
                        const Buffer<float>& diagonal) {
  const Kernel step{"sweep", sweep};
  return [=] { device.launch(step, x.size(), next, a, x, b, diagonal); };
}

}  // namespace crosslane::workloads::survey::jacobi_versions
