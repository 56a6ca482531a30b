#pragma once

#include <cuda_runtime_api.h>
#include <crosslane/error.hpp>

#include <string>

namespace crosslane::peers::cuda {

/// Throws a `DeviceError` that names `what` was being done.
inline void check(cudaError_t error, const char* what) {
  if (error == cudaSuccess) return;
  const std::string text = std::string(what) + ": " + cudaGetErrorString(error);
  if (error == cudaErrorInsufficientDriver || error == cudaErrorNoKernelImageForDevice ||
      error == cudaErrorUnsupportedPtxVersion) {
    throw UnavailableError("built for another driver or GPU; " + text);
  }
  throw DeviceError(text);
}

}  // namespace crosslane::peers::cuda
