#pragma once

#include "core/emit/dialect.hpp"

namespace crosslane::opencl {

/// One language, for exact math and for the other modes.
struct Dialects {
  emit::ThreadDialect usual, exact;
};

/// OpenCL C 1.2.
const Dialects& portable_dialect();

/// OpenCL C 1.2, kept clear of a fault in how PoCL 3 compiles barriers. PoCL 5 aborts on it.
const Dialects& pocl3_dialect();

/// OpenCL C 1.2 with inline PTX, for what NVIDIA's driver offers in no other way.
const Dialects& nvidia_dialect();

}  // namespace crosslane::opencl
