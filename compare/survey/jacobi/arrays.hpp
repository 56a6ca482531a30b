#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::jacobi_versions {

inline Step arrays_step(Array<float>& next, const Array<float>& a, const Array<float>& x,
                        const Array<float>& b, const Array<float>& diagonal) {
  return [=, &next] { next = x + (b - transpose(sum(a * x, Axis::x))) / diagonal; };
}

}  // namespace crosslane::workloads::survey::jacobi_versions
