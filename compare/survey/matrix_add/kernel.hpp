#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::matrix_add_versions {

inline Step kernel_step(const Device& device, const Buffer<float>& c, const Buffer<float>& a,
                        const Buffer<float>& b) {
  const Kernel add{"add", [](Out<float> sums, In<float> left, In<float> right) {
                     const Index i = item();
                     sums[i] = left[i] + right[i];
                   }};
  return [=] { device.launch(add, c.size(), c, a, b); };
}

}  // namespace crosslane::workloads::survey::matrix_add_versions
