#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace crosslane::peers::cuda {

/// Reads `bytes` of zeros.
void launch_flush(cudaStream_t stream, void* zeros, std::size_t bytes);

}  // namespace crosslane::peers::cuda
