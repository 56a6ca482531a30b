#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::matrix_add_versions {

inline Step streams_step(const Stream<float>& c, const Stream<float>& a, const Stream<float>& b) {
  const StreamKernel add{"add",
                         [](Value<float> x, Value<float> y, StreamOut<float>& z) { z = x + y; }};
  return [=] { add(a, b, c); };
}

}  // namespace crosslane::workloads::survey::matrix_add_versions
