#pragma once

#include "backends/opencl/quirks.hpp"
#include "core/compiler/emit/dialect.hpp"

#include <crosslane/traits.hpp>

namespace crosslane::opencl {

/// OpenCL C 1.2, as a driver with these quirks needs it.
emit::ThreadDialect dialect(const Quirks& quirks, Math math);

/// Whether `source` has the fence for a whole device, which came with OpenCL C 2.0.
bool has_standard_fence(std::string_view source);

}  // namespace crosslane::opencl
