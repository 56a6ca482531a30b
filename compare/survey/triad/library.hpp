#pragma once

#include <crosslane/algorithms/axpy.hpp>

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::triad_versions {

inline Step library_step(const Queue& queue, const Buffer<float>& c, const Buffer<float>& a,
                         const Buffer<float>& b, float scale) {
  return [=] {
    queue.copy(c, a);
    axpy(queue, scale, b, c);
  };
}

}  // namespace crosslane::workloads::survey::triad_versions
