#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::triad_versions {

inline Step kernel_step(const Device& device, const Buffer<float>& c, const Buffer<float>& a,
                        const Buffer<float>& b, float scale) {
  const Kernel triad{"triad", [](Out<float> sums, In<float> x, In<float> y, Value<float> factor) {
                       const Index i = item();
                       sums[i] = x[i] + factor * y[i];
                     }};
  return [=] { device.launch(triad, c.size(), c, a, b, scale); };
}

}  // namespace crosslane::workloads::survey::triad_versions
