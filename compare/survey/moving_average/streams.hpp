#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::moving_average_versions {

inline Step streams_step(const Stream<float>& y, const Stream<float>& x) {
  const auto mean = [](In<float> samples, StreamOut<float>& total) {
    for (int back = 0; back < 10; ++back) total += samples.load_or(item() - back, 0);
    total *= 0.1F;
  };
  const StreamKernel average{"average", mean};
  return [=] { average(x, y); };
}

}  // namespace crosslane::workloads::survey::moving_average_versions
