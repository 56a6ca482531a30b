#pragma once

#include "backends/vulkan/glsl/features.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::vulkan {

/// Runs a small kernel on `float` or `double`, since drivers do both more and less than they
/// promise. `trusting` is a compiler for the device that asks for no trial itself.
Arithmetic try_arithmetic(ir::Type type, backend::Device& device, backend::Queue& queue,
                          const backend::Compiler& trusting);

}  // namespace crosslane::vulkan
