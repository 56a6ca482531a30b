#pragma once

// The parts of the CUDA driver and of NVRTC that the backend uses. Names carry their versions,
// since newer headers map the plain names to functions that older drivers lack.

#include <cstddef>
#include <string>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): the vendor's names.
struct CUctx_st;
struct CUmod_st;
struct CUfunc_st;
struct CUstream_st;
struct CUevent_st;
struct _nvrtcProgram;
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace crosslane::cuda {

using Status = int;
using Pointer = unsigned long long;

namespace status {
inline constexpr Status out_of_memory = 2;
inline constexpr Status stub_library = 34;
inline constexpr Status no_device = 100;
inline constexpr Status illegal_address = 700;
}  // namespace status

namespace attribute {
inline constexpr int multiprocessors = 16;
inline constexpr int l2_cache_bytes = 38;
inline constexpr int capability_major = 75;
inline constexpr int capability_minor = 76;
}  // namespace attribute

namespace pointer_attribute {
inline constexpr int memory_type = 2;
inline constexpr int device_pointer = 3;
inline constexpr int is_managed = 8;
inline constexpr int device_index = 9;
inline constexpr int range_start = 11;
inline constexpr int range_bytes = 12;
}  // namespace pointer_attribute

/// The handle that stands for a different stream on each thread.
inline constexpr std::size_t per_thread_stream = 2;
inline constexpr unsigned non_blocking_stream = 1;
inline constexpr int host_memory = 1;
inline constexpr int device_memory = 2;

struct CopyEnd2D {
  std::size_t x_bytes = 0;
  std::size_t y = 0;
  int memory_type = 0;
  void* host = nullptr;
  Pointer device = 0;
  void* array = nullptr;
  std::size_t pitch = 0;
};

struct Copy2D {
  CopyEnd2D from;
  CopyEnd2D to;
  std::size_t row_bytes = 0;
  std::size_t rows = 0;
};

// X(member, symbol, parameters...); each function returns a Status.
#define CROSSLANE_CUDA_DRIVER_FUNCTIONS(X)                                                \
  X(init, cuInit, unsigned)                                                               \
  X(error_text, cuGetErrorString, Status, const char**)                                   \
  X(version, cuDriverGetVersion, int*)                                                    \
  X(device_count, cuDeviceGetCount, int*)                                                 \
  X(device, cuDeviceGet, int*, int)                                                       \
  X(device_name, cuDeviceGetName, char*, int, int)                                        \
  X(device_attribute, cuDeviceGetAttribute, int*, int, int)                               \
  X(device_memory, cuDeviceTotalMem_v2, std::size_t*, int)                                \
  X(retain_context, cuDevicePrimaryCtxRetain, CUctx_st**, int)                            \
  X(set_context, cuCtxSetCurrent, CUctx_st*)                                              \
  X(synchronize, cuCtxSynchronize)                                                        \
  X(allocate, cuMemAlloc_v2, Pointer*, std::size_t)                                       \
  X(free, cuMemFree_v2, Pointer)                                                          \
  X(pointer_attribute, cuPointerGetAttribute, void*, int, Pointer)                        \
  X(allocate_host, cuMemAllocHost_v2, void**, std::size_t)                                \
  X(free_host, cuMemFreeHost, void*)                                                      \
  X(copy, cuMemcpyAsync, Pointer, Pointer, std::size_t, CUstream_st*)                     \
  X(copy_2d, cuMemcpy2DAsync_v2, const Copy2D*, CUstream_st*)                             \
  X(create_stream, cuStreamCreate, CUstream_st**, unsigned)                               \
  X(destroy_stream, cuStreamDestroy_v2, CUstream_st*)                                     \
  X(stream_context, cuStreamGetCtx, CUstream_st*, CUctx_st**)                             \
  X(synchronize_stream, cuStreamSynchronize, CUstream_st*)                                \
  X(wait_for_event, cuStreamWaitEvent, CUstream_st*, CUevent_st*, unsigned)               \
  X(create_event, cuEventCreate, CUevent_st**, unsigned)                                  \
  X(destroy_event, cuEventDestroy_v2, CUevent_st*)                                        \
  X(record_event, cuEventRecord, CUevent_st*, CUstream_st*)                               \
  X(synchronize_event, cuEventSynchronize, CUevent_st*)                                   \
  X(elapsed_time, cuEventElapsedTime, float*, CUevent_st*, CUevent_st*)                   \
  X(load_module, cuModuleLoadData, CUmod_st**, const void*)                               \
  X(unload_module, cuModuleUnload, CUmod_st*)                                             \
  X(module_function, cuModuleGetFunction, CUfunc_st**, CUmod_st*, const char*)            \
  X(launch, cuLaunchKernel, CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, unsigned, CUstream_st*, void**, void**)

#define CROSSLANE_NVRTC_FUNCTIONS(X)                                            \
  X(version, nvrtcVersion, int*, int*)                                          \
  X(architecture_count, nvrtcGetNumSupportedArchs, int*)                        \
  X(architectures, nvrtcGetSupportedArchs, int*)                                \
  X(create, nvrtcCreateProgram, _nvrtcProgram**, const char*, const char*, int, \
    const char* const*, const char* const*)                                     \
  X(destroy, nvrtcDestroyProgram, _nvrtcProgram**)                              \
  X(compile, nvrtcCompileProgram, _nvrtcProgram*, int, const char* const*)      \
  X(log_size, nvrtcGetProgramLogSize, _nvrtcProgram*, std::size_t*)             \
  X(log, nvrtcGetProgramLog, _nvrtcProgram*, char*)                             \
  X(cubin_size, nvrtcGetCUBINSize, _nvrtcProgram*, std::size_t*)                \
  X(cubin, nvrtcGetCUBIN, _nvrtcProgram*, char*)                                \
  X(ptx_size, nvrtcGetPTXSize, _nvrtcProgram*, std::size_t*)                    \
  X(ptx, nvrtcGetPTX, _nvrtcProgram*, char*)

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration.
#define CROSSLANE_CUDA_MEMBER(member, symbol, ...) Status (*member)(__VA_ARGS__) = nullptr;

struct Driver {
  CROSSLANE_CUDA_DRIVER_FUNCTIONS(CROSSLANE_CUDA_MEMBER)
};

struct Nvrtc {
  CROSSLANE_NVRTC_FUNCTIONS(CROSSLANE_CUDA_MEMBER)
};

/// The started driver, or `UnavailableError`.
const Driver& driver();

/// The compiler, or `UnavailableError`.
const Nvrtc& nvrtc();

/// Throws `DeviceError` or `OutOfMemoryError` unless a call of the driver succeeded.
void require(Status result, std::string_view doing);

}  // namespace crosslane::cuda
