#pragma once

// The parts of the HIP runtime and of hiprtc that the backend uses, in ROCm 5 to 7.

#include "backends/common/cuda_hip/binding.hpp"
#include "backends/common/cuda_hip/driver.hpp"

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier): the vendor's name.
struct _hiprtcProgram;

namespace crosslane::hip {

using cuda_hip::Status;

/// The runtime finds out from the addresses which way a copy goes.
inline constexpr int any_direction = 4;

/// ROCm 6 renumbered the types of memory.
constexpr int device_memory_in(int major_version) { return major_version >= 6 ? 2 : 1; }

/// The runtime gives its version as one number.
inline constexpr int major_version_unit = 10'000'000;
inline constexpr int minor_version_unit = 100'000;

/// Where the members that we read lie in `hipDeviceProp_t`, whose first member is the name.
struct PropertyLayout {
  /// The function that fills this layout.
  const char* symbol;
  /// Of type `size_t`.
  std::size_t memory_bytes, shared_bytes;
  /// Of type `int`.
  std::size_t wave_width, compute_units, cache_bytes;
  std::size_t architecture;
};

inline constexpr PropertyLayout properties_of_rocm_5{
    "hipGetDeviceProperties", 256, 264, 276, 336, 340, 396};
inline constexpr PropertyLayout properties_of_rocm_6{
    "hipGetDevicePropertiesR0600", 288, 296, 308, 388, 616, 1160};
inline constexpr std::size_t most_property_bytes = 4096;

#define CROSSLANE_HIP_ENTRY_POINTS(X)          \
  X(device_count, hipGetDeviceCount)           \
  X(synchronize, hipDeviceSynchronize)         \
  X(allocate, hipMalloc)                       \
  X(free, hipFree)                             \
  X(free_host, hipHostFree)                    \
  X(pointer_attribute, hipPointerGetAttribute) \
  X(create_stream, hipStreamCreateWithFlags)   \
  X(destroy_stream, hipStreamDestroy)          \
  X(synchronize_stream, hipStreamSynchronize)  \
  X(wait_for_event, hipStreamWaitEvent)        \
  X(create_event, hipEventCreateWithFlags)     \
  X(destroy_event, hipEventDestroy)            \
  X(record_event, hipEventRecord)              \
  X(synchronize_event, hipEventSynchronize)    \
  X(elapsed_time, hipEventElapsedTime)         \
  X(load_module, hipModuleLoadData)            \
  X(unload_module, hipModuleUnload)            \
  X(module_function, hipModuleGetFunction)     \
  X(launch, hipModuleLaunchKernel)

#define CROSSLANE_HIP_GRAPH_ENTRY_POINTS(X)    \
  X(begin_capture, hipStreamBeginCapture)      \
  X(end_capture, hipStreamEndCapture)          \
  X(destroy_graph, hipGraphDestroy)            \
  X(instantiate, hipGraphInstantiateWithFlags) \
  X(launch_graph, hipGraphLaunch)              \
  X(destroy_executable, hipGraphExecDestroy)

#define CROSSLANE_HIP_FUNCTIONS(X)                                                                \
  X(init, hipInit, Status, unsigned)                                                              \
  X(error_text, hipGetErrorString, const char*, Status)                                           \
  X(version, hipRuntimeGetVersion, Status, int*)                                                  \
  X(set_device, hipSetDevice, Status, int)                                                        \
  X(stream_device, hipGetStreamDeviceId, int, cuda_hip::Stream*)                                  \
  X(allocate_host, hipHostMalloc, Status, void**, std::size_t, unsigned)                          \
  X(address_range, hipMemGetAddressRange, Status, void**, std::size_t*, void*)                    \
  X(copy, hipMemcpyAsync, Status, void*, const void*, std::size_t, int, cuda_hip::Stream*)        \
  X(copy_2d, hipMemcpy2DAsync, Status, void*, std::size_t, const void*, std::size_t, std::size_t, \
    std::size_t, int, cuda_hip::Stream*)

#define CROSSLANE_HIPRTC_FUNCTIONS(X)                                                     \
  X(create, hiprtcCreateProgram, Status, _hiprtcProgram**, const char*, const char*, int, \
    const char**, const char**)                                                           \
  X(destroy, hiprtcDestroyProgram, Status, _hiprtcProgram**)                              \
  X(compile, hiprtcCompileProgram, Status, _hiprtcProgram*, int, const char**)            \
  X(log_size, hiprtcGetProgramLogSize, Status, _hiprtcProgram*, std::size_t*)             \
  X(log, hiprtcGetProgramLog, Status, _hiprtcProgram*, char*)                             \
  X(code_size, hiprtcGetCodeSize, Status, _hiprtcProgram*, std::size_t*)                  \
  X(code, hiprtcGetCode, Status, _hiprtcProgram*, char*)

struct Functions {
  CROSSLANE_HIP_FUNCTIONS(CROSSLANE_DECLARE_FUNCTION)
};

struct Hiprtc {
  CROSSLANE_HIPRTC_FUNCTIONS(CROSSLANE_DECLARE_FUNCTION)
};

}  // namespace crosslane::hip
