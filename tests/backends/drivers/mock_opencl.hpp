#pragma once

// An OpenCL loader with a platform for each of several drivers, which note their work and do none.

#include <string>
#include <vector>

namespace mock_opencl {

/// The devices' numbers.
enum Driver : int { clover, intel, rusticl, amd, nvidia, pocl_5, oclgrind, embedded };

struct State {
  /// Of the last build from source.
  std::string options;
  /// Of each launch.
  std::vector<std::size_t> items_along_x;
};

State& state();

}  // namespace mock_opencl
