#pragma once

#include "backends/opencl/api.hpp"

namespace crosslane::opencl {

inline constexpr const char* pocl_method_variable = "POCL_WORK_GROUP_METHOD";

/// The major version of PoCL; 0 for another platform.
int pocl_version(cl_platform_id platform);

/// From this version on, PoCL has the work-group method "cbs".
inline constexpr int first_pocl_with_cbs = 4;

/// Sets what PoCL takes only from the environment, while other threads may read that. To be called
/// before the platform's devices are listed.
void prepare_pocl(cl_platform_id platform);

}  // namespace crosslane::opencl
