#pragma once

#include "backends/vulkan/glsl/features.hpp"
#include "core/compiler/ir/function.hpp"

namespace crosslane::vulkan {

/// The compute shader of a legalised function. It takes `arguments_of(function)`, and its groups
/// have all their items along x.
std::string print_shader(const ir::Function& function, const Features& features);

}  // namespace crosslane::vulkan
