#pragma once

#include "core/runtime/backend.hpp"

namespace crosslane::simd {

/// This machine's CPU. The caller fills in the id, the backend, the driver and the threads.
backend::Target host_target();

/// A CPU as -march names it, or without a name one with vectors of 32 bytes and no compiler.
backend::Target named_target(std::string_view architecture);

}  // namespace crosslane::simd
