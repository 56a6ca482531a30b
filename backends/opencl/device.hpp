#pragma once

#include "backends/opencl/api.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::opencl {

/// `compiling` is the context that the target's compiler uses, if that is another one.
std::unique_ptr<backend::Device> open_device(Owned<cl_context> context, cl_device_id device,
                                             backend::Target target, Owned<cl_context> compiling);

/// Of a program's queue. Both throw `UsageError` if it is none.
cl_context context_of(cl_command_queue queue);
cl_device_id device_of(cl_command_queue queue);

}  // namespace crosslane::opencl
