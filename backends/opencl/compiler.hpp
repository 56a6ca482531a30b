#pragma once

#include "backends/opencl/amd_clang.hpp"
#include "backends/opencl/api.hpp"
#include "backends/opencl/dialect.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::opencl {

/// Builds for `device` in `context`, which must outlive it. Without them it only prints.
std::unique_ptr<backend::Compiler> make_compiler(const Quirks& quirks, cl_context context,
                                                 cl_device_id device);

/// Builds what AMD's driver would get, with `clang`.
std::unique_ptr<backend::Compiler> make_compiler(AmdClang clang);

/// Throws `DeviceError` with the build's log.
void build_program(cl_program program, cl_device_id device, const std::string& options);

}  // namespace crosslane::opencl
