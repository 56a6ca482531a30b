// Holds api.hpp against HIP's headers, at compile time.

#include "backends/common/cuda_hip/stand_in.hpp"
#include "backends/hip/api.hpp"

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>

CROSSLANE_STAND_IN(ihipStream_t, Stream);
CROSSLANE_STAND_IN(ihipEvent_t, Event);
CROSSLANE_STAND_IN(ihipModule_t, Module);
CROSSLANE_STAND_IN(ihipModuleSymbol_t, Function);
CROSSLANE_STAND_IN(ihipGraph, Graph);
CROSSLANE_STAND_IN(hipGraphExec, ExecutableGraph);
// Newer versions of hiprtc promise not to change the lists of strings that they are given.
CROSSLANE_STAND_IN(const char* const, const char*);

#define CROSSLANE_TEXT_OF(name) #name
#define CROSSLANE_EXPANDED(name) std::string_view(CROSSLANE_TEXT_OF(name))

namespace crosslane::hip {

CROSSLANE_HIP_ENTRY_POINTS(CROSSLANE_CHECK_ENTRY_POINT)
CROSSLANE_HIP_GRAPH_ENTRY_POINTS(CROSSLANE_CHECK_ENTRY_POINT)
CROSSLANE_HIP_FUNCTIONS(CROSSLANE_CHECK_FUNCTION)
CROSSLANE_HIPRTC_FUNCTIONS(CROSSLANE_CHECK_FUNCTION)
CROSSLANE_CHECK_DECLARATION(hipGetDeviceProperties, Status (*)(hipDeviceProp_t*, int))

static_assert(cuda_hip::status::out_of_memory == hipErrorOutOfMemory);
static_assert(cuda_hip::status::deinitialized == hipErrorDeinitialized);
static_assert(cuda_hip::status::no_device == hipErrorNoDevice);
static_assert(cuda_hip::status::illegal_address == hipErrorIllegalAddress);
static_assert(cuda_hip::pointer_attribute::memory_type == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE);
static_assert(cuda_hip::pointer_attribute::device_pointer == HIP_POINTER_ATTRIBUTE_DEVICE_POINTER);
static_assert(cuda_hip::pointer_attribute::is_managed == HIP_POINTER_ATTRIBUTE_IS_MANAGED);
static_assert(cuda_hip::pointer_attribute::device_index == HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
static_assert(cuda_hip::non_blocking_stream == hipStreamNonBlocking);
static_assert(cuda_hip::relaxed_capture == hipStreamCaptureModeRelaxed);
static_assert(any_direction == hipMemcpyDefault);
static_assert(device_memory_in(HIP_VERSION_MAJOR) == hipMemoryTypeDevice);
static_assert(HIP_VERSION / major_version_unit == HIP_VERSION_MAJOR);
static_assert(HIP_VERSION % major_version_unit / minor_version_unit == HIP_VERSION_MINOR);

constexpr PropertyLayout layout =
    HIP_VERSION_MAJOR >= 6 ? properties_of_rocm_6 : properties_of_rocm_5;
static_assert(layout.symbol == CROSSLANE_EXPANDED(hipGetDeviceProperties));
static_assert(sizeof(hipDeviceProp_t) <= most_property_bytes);

#define CROSSLANE_CHECK_PROPERTY(offset, member, Type)           \
  static_assert(offsetof(hipDeviceProp_t, member) == (offset) && \
                std::is_same_v<std::decay_t<decltype(hipDeviceProp_t::member)>, Type>)
CROSSLANE_CHECK_PROPERTY(0, name, char*);
CROSSLANE_CHECK_PROPERTY(layout.memory_bytes, totalGlobalMem, std::size_t);
CROSSLANE_CHECK_PROPERTY(layout.shared_bytes, sharedMemPerBlock, std::size_t);
CROSSLANE_CHECK_PROPERTY(layout.wave_width, warpSize, int);
CROSSLANE_CHECK_PROPERTY(layout.compute_units, multiProcessorCount, int);
CROSSLANE_CHECK_PROPERTY(layout.cache_bytes, l2CacheSize, int);
CROSSLANE_CHECK_PROPERTY(layout.architecture, gcnArchName, char*);

}  // namespace crosslane::hip
