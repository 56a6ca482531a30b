#pragma once

#include "backends/cuda/nvrtc.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::cuda {

/// What all CUDA devices share, with a compiler. From an empty toolchain, that only prints.
backend::Target make_target(const Toolchain& toolchain);

}  // namespace crosslane::cuda
