#pragma once

#include "backends/common/amd/architecture.hpp"

namespace crosslane::amd {

/// What the metadata of a code object says of its only kernel; nothing if it has none.
std::optional<KernelResources> resources_in(std::string_view code_object,
                                            const Architecture& architecture, int group_size);

/// The width of the waves for which that kernel was compiled.
std::optional<int> wave_width_in(std::string_view code_object);

}  // namespace crosslane::amd
