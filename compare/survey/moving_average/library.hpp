#pragma once

#include <crosslane/algorithms/fir.hpp>

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::moving_average_versions {

inline Step library_step(const Queue& queue, const Buffer<float>& y, const Buffer<float>& x,
                         const Buffer<float>& tenths) {
  return [=] { crosslane::fir(queue, y, x, tenths); };
}

}  // namespace crosslane::workloads::survey::moving_average_versions
