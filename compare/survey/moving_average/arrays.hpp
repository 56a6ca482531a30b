#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::moving_average_versions {

inline Step arrays_step(Array<float>& y, const Array<float>& x) {
  return [=, &y] {
    Expression<float> total = x;
    for (int back = 1; back < 10; ++back) total = total + shift(x, -back, Border::zero);
    y = total * 0.1F;
  };
}

}  // namespace crosslane::workloads::survey::moving_average_versions
