#pragma once

#include "core/emit/dialect.hpp"

namespace crosslane::opencl {

/// OpenCL C 1.2.
const emit::ThreadDialect& portable_dialect();

/// OpenCL C 1.2 with inline PTX, for what NVIDIA's driver offers in no other way.
const emit::ThreadDialect& nvidia_dialect();

}  // namespace crosslane::opencl
