#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::matrix_add_versions {

inline Step arrays_step(Array<float>& c, const Array<float>& a, const Array<float>& b) {
  return [=, &c] { c = a + b; };
}

}  // namespace crosslane::workloads::survey::matrix_add_versions
