#pragma once

// The parts of the CUDA driver and of NVRTC that the backend uses. Names carry their versions,
// since newer headers map the plain names to functions that older drivers lack.

#include "backends/common/cuda_hip/binding.hpp"
#include "backends/common/cuda_hip/driver.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): the vendor's names.
struct CUctx_st;
struct _nvrtcProgram;
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace crosslane::cuda {

using cuda_hip::Status;

inline constexpr Status stub_library = 34;

/// A kernel gets more only as dynamic shared memory, and only if the host allows it that.
inline constexpr int most_static_shared_bytes = 48 * 1024;

namespace attribute {
inline constexpr int multiprocessors = 16;
inline constexpr int integrated = 18;
inline constexpr int l2_cache_bytes = 38;
inline constexpr int capability_major = 75;
inline constexpr int capability_minor = 76;
inline constexpr int most_shared_bytes = 97;
}  // namespace attribute

namespace function_attribute {
inline constexpr int most_dynamic_shared_bytes = 8;
}  // namespace function_attribute

namespace pointer_attribute {
inline constexpr int range_start = 11;
inline constexpr int range_bytes = 12;
}  // namespace pointer_attribute

inline constexpr int host_memory = 1;
inline constexpr int device_memory = 2;

struct CopyEnd2D {
  std::size_t x_bytes = 0;
  std::size_t y = 0;
  int memory_type = 0;
  void* host = nullptr;
  void* device = nullptr;
  void* array = nullptr;
  std::size_t pitch = 0;
};

struct Copy2D {
  CopyEnd2D from;
  CopyEnd2D to;
  std::size_t row_bytes = 0;
  std::size_t rows = 0;
};

#define CROSSLANE_CUDA_ENTRY_POINTS(X)        \
  X(device_count, cuDeviceGetCount)           \
  X(synchronize, cuCtxSynchronize)            \
  X(allocate, cuMemAlloc_v2)                  \
  X(free, cuMemFree_v2)                       \
  X(free_host, cuMemFreeHost)                 \
  X(pointer_attribute, cuPointerGetAttribute) \
  X(create_stream, cuStreamCreate)            \
  X(destroy_stream, cuStreamDestroy_v2)       \
  X(synchronize_stream, cuStreamSynchronize)  \
  X(wait_for_event, cuStreamWaitEvent)        \
  X(create_event, cuEventCreate)              \
  X(destroy_event, cuEventDestroy_v2)         \
  X(record_event, cuEventRecord)              \
  X(synchronize_event, cuEventSynchronize)    \
  X(elapsed_time, cuEventElapsedTime)         \
  X(load_module, cuModuleLoadData)            \
  X(unload_module, cuModuleUnload)            \
  X(module_function, cuModuleGetFunction)     \
  X(launch, cuLaunchKernel)

#define CROSSLANE_CUDA_FUNCTIONS(X)                                                    \
  X(init, cuInit, Status, unsigned)                                                    \
  X(error_text, cuGetErrorString, Status, Status, const char**)                        \
  X(version, cuDriverGetVersion, Status, int*)                                         \
  X(device, cuDeviceGet, Status, int*, int)                                            \
  X(device_name, cuDeviceGetName, Status, char*, int, int)                             \
  X(device_attribute, cuDeviceGetAttribute, Status, int*, int, int)                    \
  X(device_memory, cuDeviceTotalMem_v2, Status, std::size_t*, int)                     \
  X(retain_context, cuDevicePrimaryCtxRetain, Status, CUctx_st**, int)                 \
  X(set_context, cuCtxSetCurrent, Status, CUctx_st*)                                   \
  X(context_device, cuCtxGetDevice, Status, int*)                                      \
  X(stream_context, cuStreamGetCtx, Status, cuda_hip::Stream*, CUctx_st**)             \
  X(set_function_attribute, cuFuncSetAttribute, Status, cuda_hip::Function*, int, int) \
  X(allocate_host, cuMemAllocHost_v2, Status, void**, std::size_t)                     \
  X(copy, cuMemcpyAsync, Status, void*, void*, std::size_t, cuda_hip::Stream*)         \
  X(copy_2d, cuMemcpy2DAsync_v2, Status, const Copy2D*, cuda_hip::Stream*)

#define CROSSLANE_NVRTC_FUNCTIONS(X)                                                    \
  X(version, nvrtcVersion, Status, int*, int*)                                          \
  X(architecture_count, nvrtcGetNumSupportedArchs, Status, int*)                        \
  X(architectures, nvrtcGetSupportedArchs, Status, int*)                                \
  X(create, nvrtcCreateProgram, Status, _nvrtcProgram**, const char*, const char*, int, \
    const char* const*, const char* const*)                                             \
  X(destroy, nvrtcDestroyProgram, Status, _nvrtcProgram**)                              \
  X(compile, nvrtcCompileProgram, Status, _nvrtcProgram*, int, const char* const*)      \
  X(log_size, nvrtcGetProgramLogSize, Status, _nvrtcProgram*, std::size_t*)             \
  X(log, nvrtcGetProgramLog, Status, _nvrtcProgram*, char*)                             \
  X(cubin_size, nvrtcGetCUBINSize, Status, _nvrtcProgram*, std::size_t*)                \
  X(cubin, nvrtcGetCUBIN, Status, _nvrtcProgram*, char*)                                \
  X(ptx_size, nvrtcGetPTXSize, Status, _nvrtcProgram*, std::size_t*)                    \
  X(ptx, nvrtcGetPTX, Status, _nvrtcProgram*, char*)

struct Functions {
  CROSSLANE_CUDA_FUNCTIONS(CROSSLANE_DECLARE_FUNCTION)
};

struct NvrtcFunctions {
  CROSSLANE_NVRTC_FUNCTIONS(CROSSLANE_DECLARE_FUNCTION)
};

}  // namespace crosslane::cuda
