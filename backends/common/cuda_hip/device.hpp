#pragma once

#include "backends/common/cuda_hip/driver.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::cuda_hip {

/// Opens the GPU that `target` describes.
std::unique_ptr<backend::Device> open_device(const Driver& driver, backend::Target target);

/// The index of the GPU of a program's stream, or `UsageError`.
int gpu_of_stream(const Driver& driver, void* stream);

}  // namespace crosslane::cuda_hip
