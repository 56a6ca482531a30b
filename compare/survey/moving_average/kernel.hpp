#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::moving_average_versions {

/// An item takes `run` samples, so that its loads are wide and serve several means.
inline void average_runs(Out<float> y, In<float> x, Fixed<int> run) {
  const Index first = item() * *run;
  // All the lanes of a vector take one branch.
  const Index block = first & -16;
  const Value<bool> inside = (block > 0) & (block + 16 <= x.size());
  std::vector<Var<float>> means(*run);
  const auto average = [&](const auto& sample) {
    for (int k = 0; k < *run; ++k) {
      Value<float> total = sample(first + k);
      for (int back = 1; back < 10; ++back) total += sample(first + (k - back));
      means[k] = total * 0.1F;
    }
  };
  if_(inside, [&] { average([&](const Index& i) { return x[i]; }); }).else_([&] {
    average([&](const Index& i) { return x.load_or(i, 0); });
  });
  // A store outside all branches can bypass a CPU's cache.
  if (*run == 1) return y[first] = means[0];
  if_(inside, [&] {
    for (int k = 0; k < *run; ++k) y[first + k] = means[k];
  }).else_([&] {
    for (int k = 0; k < *run; ++k) y.store_if(first + k, means[k]);
  });
}

inline Step kernel_step(const Device& device, const Buffer<float>& y, const Buffer<float>& x) {
  const Kernel average{"average", average_runs};
  const int run = std::max(device.traits().access_bytes / 4, 1);
  return [=] { device.launch(average, (y.size() + run - 1) / run, y, x, run); };
}

}  // namespace crosslane::workloads::survey::moving_average_versions
