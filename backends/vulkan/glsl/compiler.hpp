#pragma once

#include "backends/vulkan/glsl/features.hpp"
#include "core/runtime/backend.hpp"

#include <functional>

namespace crosslane::vulkan {

using ArithmeticOf = std::function<Arithmetic(ir::Type)>;

/// What every Vulkan device has in common, with the least limits that Vulkan allows.
/// `arithmetic_of` is asked about the real types of each kernel; without it they are trusted.
backend::Target make_target(DeviceInfo info, const Features& features,
                            ArithmeticOf arithmetic_of = {});

}  // namespace crosslane::vulkan
