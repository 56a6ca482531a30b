#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::jacobi_versions {

inline Step streams_step(const Stream<float>& next, const Stream<float>& a, const Stream<float>& x,
                         const Stream<float>& b, const Stream<float>& diagonal,
                         const Stream<float>& products) {
  using Float = const Value<float>&;
  const StreamKernel multiply{"multiply", [](Float l, Float r, StreamOut<float>& p) { p = l * r; }};
  const StreamReduction<float> total("total", 0, std::plus<>{});
  const StreamKernel correct{"correct", [](Float old, Float right, Float pivot, Var<float>& row) {
                               row = old + (right - row) / pivot;
                             }};
  return [=] {
    multiply(a, x, products);
    total(products, Axis::x, next);
    correct(x, b, diagonal, next);
  };
}

}  // namespace crosslane::workloads::survey::jacobi_versions
