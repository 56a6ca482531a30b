#pragma once

#include <crosslane/algorithms/axpy.hpp>

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::matrix_add_versions {

inline Step library_step(const Queue& queue, const Buffer<float>& c, const Buffer<float>& a,
                         const Buffer<float>& b) {
  return [=] {
    queue.copy(c, a);
    axpy(queue, 1.0F, b, c);
  };
}

}  // namespace crosslane::workloads::survey::matrix_add_versions
