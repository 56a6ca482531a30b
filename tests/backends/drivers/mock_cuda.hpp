#pragma once

// NVIDIA's driver with one GPU, as far as opening that and a launch take.

namespace mock_cuda {

struct State {
  /// As cuDriverGetVersion gives it.
  int version = 13000;
  int capability = 90;
  bool is_integrated = false;
  int most_shared_bytes = 227 * 1024;
  /// Of dynamic shared memory: what a kernel was last allowed, and what the last launch asked for.
  int allowed_bytes = 0;
  unsigned launched_bytes = 0;
};

State& state();

}  // namespace mock_cuda
