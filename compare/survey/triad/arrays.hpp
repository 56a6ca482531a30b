#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::triad_versions {

inline Step arrays_step(Array<float>& c, const Array<float>& a, const Array<float>& b,
                        float scale) {
  return [=, &c] { c = a + scale * b; };
}

}  // namespace crosslane::workloads::survey::triad_versions
