#pragma once

#include "backends/opencl/api.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::opencl {

std::unique_ptr<backend::Device> open_device(Owned<cl_context> context, cl_device_id device,
                                             backend::Target target);

}  // namespace crosslane::opencl
