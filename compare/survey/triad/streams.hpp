#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::triad_versions {

inline Step streams_step(const Stream<float>& c, const Stream<float>& a, const Stream<float>& b,
                         float scale) {
  const StreamKernel triad{"triad", [](Value<float> x, Value<float> y, Value<float> factor,
                                       StreamOut<float>& z) { z = x + factor * y; }};
  return [=] { triad(a, b, scale, c); };
}

}  // namespace crosslane::workloads::survey::triad_versions
