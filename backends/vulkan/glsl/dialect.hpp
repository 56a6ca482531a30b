#pragma once

#include "backends/vulkan/glsl/features.hpp"
#include "core/compiler/emit/dialect.hpp"

namespace crosslane::vulkan {

const emit::ThreadDialect& dialect(const Features& features);

/// The definitions of those of the dialect's own functions that `code` calls.
std::string helpers_for(std::string_view code);

/// The `#extension` lines that `code` needs.
std::string extensions_for(std::string_view code);

}  // namespace crosslane::vulkan
