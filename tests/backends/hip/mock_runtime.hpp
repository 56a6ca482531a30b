#pragma once

// A HIP runtime whose GPUs keep their memory on the host, and note their launches but run none.

#include <hip/hip_runtime_api.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace mock_hip {

struct Gpu {
  std::string name;
  std::string architecture;
  int wave_width = 0;
};

struct Launch {
  std::string kernel;
  std::array<unsigned, 3> groups{};
  std::array<unsigned, 3> group_size{};
  hipStream_t stream = nullptr;
  void** arguments = nullptr;
};

inline constexpr std::size_t memory_bytes = std::size_t{5} << 32U;

struct State {
  std::vector<Gpu> gpus{{"Mock Instinct", "gfx90a:sramecc+:xnack-", 64},
                        {"Mock Radeon", "gfx1030", 32}};
  std::function<void(const Launch&)> on_launch;
  std::function<void()> on_load;
  /// What allocations, and waits for a stream, return.
  hipError_t allocation_status = hipSuccess;
  hipError_t work_status = hipSuccess;
  /// What preparing a graph returns.
  hipError_t graph_status = hipSuccess;
  /// Allocations fail at this number of `live_objects`.
  std::size_t most_objects = SIZE_MAX;
  /// For a stream or a GPU.
  int waits = 0;
  /// The kernels in each graph that was launched.
  std::vector<int> graph_sizes;
};

State& state();

/// The allocations, streams, events and modules that exist.
std::size_t live_objects();

}  // namespace mock_hip
