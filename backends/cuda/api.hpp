#pragma once

// The parts of the CUDA driver and of NVRTC that the backend uses. Names carry their versions,
// since newer headers map the plain names to functions that older drivers lack.

#include "backends/common/cuda_hip/binding.hpp"
#include "backends/common/cuda_hip/driver.hpp"

#include <array>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): the vendor's names.
struct CUctx_st;
struct CUgraphNode_st;
struct CUgraphEdgeData_st;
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

/// A graph's node that runs another graph for as long as a condition holds.
struct LoopNode {
  int node_type = 13;
  std::array<int, 3> reserved{};
  unsigned long long condition = 0;
  int condition_type = 1;
  unsigned body_count = 1;
  cuda_hip::Graph** bodies = nullptr;
  CUctx_st* context = nullptr;
  std::array<long long, 26> rest{};
};

/// A condition starts anew at each launch of its graph.
inline constexpr unsigned resets_condition = 1;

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

// From CUDA 11.4 on.
#define CROSSLANE_CUDA_GRAPH_ENTRY_POINTS(X)  \
  X(begin_capture, cuStreamBeginCapture_v2)   \
  X(end_capture, cuStreamEndCapture)          \
  X(destroy_graph, cuGraphDestroy)            \
  X(instantiate, cuGraphInstantiateWithFlags) \
  X(launch_graph, cuGraphLaunch)              \
  X(destroy_executable, cuGraphExecDestroy)

// From CUDA 12.3 on.
#define CROSSLANE_CUDA_LOOP_FUNCTIONS(X)                                                    \
  X(current_context, cuCtxGetCurrent, Status, CUctx_st**)                                   \
  X(create_graph, cuGraphCreate, Status, cuda_hip::Graph**, unsigned)                       \
  X(create_condition, cuGraphConditionalHandleCreate, Status, unsigned long long*,          \
    cuda_hip::Graph*, CUctx_st*, unsigned, unsigned)                                        \
  X(add_node, cuGraphAddNode_v2, Status, CUgraphNode_st**, cuda_hip::Graph*,                \
    CUgraphNode_st* const*, const CUgraphEdgeData_st*, std::size_t, LoopNode*)              \
  X(capture_into, cuStreamBeginCaptureToGraph, Status, cuda_hip::Stream*, cuda_hip::Graph*, \
    CUgraphNode_st* const*, const CUgraphEdgeData_st*, std::size_t, int)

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
  CROSSLANE_CUDA_LOOP_FUNCTIONS(CROSSLANE_DECLARE_FUNCTION)
};

struct NvrtcFunctions {
  CROSSLANE_NVRTC_FUNCTIONS(CROSSLANE_DECLARE_FUNCTION)
};

}  // namespace crosslane::cuda
