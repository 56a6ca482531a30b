#pragma once

// NVIDIA's driver with one GPU, as far as opening that takes.

namespace mock_cuda {

struct State {
  /// As cuDriverGetVersion gives it.
  int version = 13000;
  int capability = 90;
  bool is_integrated = false;
};

State& state();

}  // namespace mock_cuda
