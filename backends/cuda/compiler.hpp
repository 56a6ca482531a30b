#pragma once

#include "core/runtime/backend.hpp"

namespace crosslane::cuda {

/// What all CUDA devices share, with a compiler for `architecture`, such as "sm_90". Without an
/// architecture NVRTC is not needed.
backend::Target make_target(std::string_view architecture);

/// The architecture to compile for, for a card of this compute capability (90 for 9.0).
std::string architecture_for(int capability);

}  // namespace crosslane::cuda
