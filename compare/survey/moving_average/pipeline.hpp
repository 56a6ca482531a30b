#pragma once

#include <crosslane/models/pipelines.hpp>

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::moving_average_versions {

namespace pl = pipelines;

inline Step pipeline_step(const Device& device, const Buffer<float>& y, const Buffer<float>& x) {
  const auto mean = [](pl::Input<float> samples, pl::Output<float> means) {
    Value<float> total = samples.pop();
    for (int k = 0; k < 9; ++k) total += samples.peek(k);
    means.push(total * 0.1F);
  };
  const auto average = pl::delay<float>(9) | pl::filter("average", {.peek = 10}, mean);
  const auto runner = std::make_shared<pl::Runner<float>>(device, average);
  return [=] { runner->enqueue(device.queue(), y, x); };
}

}  // namespace crosslane::workloads::survey::moving_average_versions
