#pragma once

#include <crosslane/algorithms/gemv.hpp>

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::jacobi_versions {

/// The library has no division of vectors.
inline void correct(InOut<float> next, In<float> x, In<float> b, In<float> diagonal) {
  const Index i = item();
  next[i] = x[i] + (b[i] - next[i]) / diagonal[i];
}

inline Step library_step(const Queue& queue, const Buffer<float>& next, const View<float, 2>& a,
                         const Buffer<float>& x, const Buffer<float>& b,
                         const Buffer<float>& diagonal) {
  const Kernel finish{"correct", correct};
  return [=] {
    gemv(queue, 1, a, x, 0, next);
    queue.launch(finish, x.size(), next, x, b, diagonal);
  };
}

}  // namespace crosslane::workloads::survey::jacobi_versions
