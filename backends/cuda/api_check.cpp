// Holds api.hpp against the CUDA Toolkit's headers, at compile time.

#include "backends/cuda/api.hpp"

#include <cuda.h>
#include <nvrtc.h>

#include <type_traits>

namespace crosslane::cuda {
namespace {

/// The type by which api.hpp stands in for one of the vendor's.
template <class T>
using StandIn = std::conditional_t<
    std::is_enum_v<T> && sizeof(T) == sizeof(int), int,
    std::conditional_t<std::is_same_v<T, const CUDA_MEMCPY2D*>, const Copy2D*, T>>;

template <class Result, class... Parameters>
auto stand_in_for(Result (*)(Parameters...)) -> StandIn<Result> (*)(StandIn<Parameters>...);

#define CROSSLANE_CUDA_CHECK(member, symbol, ...) \
  static_assert(std::is_same_v<decltype(stand_in_for(&(symbol))), Status (*)(__VA_ARGS__)>);
CROSSLANE_CUDA_DRIVER_FUNCTIONS(CROSSLANE_CUDA_CHECK)
CROSSLANE_NVRTC_FUNCTIONS(CROSSLANE_CUDA_CHECK)

static_assert(status::out_of_memory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(status::stub_library == CUDA_ERROR_STUB_LIBRARY);
static_assert(status::no_device == CUDA_ERROR_NO_DEVICE);
static_assert(status::illegal_address == CUDA_ERROR_ILLEGAL_ADDRESS);
static_assert(attribute::multiprocessors == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
static_assert(attribute::l2_cache_bytes == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
static_assert(attribute::capability_major == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(attribute::capability_minor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(pointer_attribute::memory_type == CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
static_assert(pointer_attribute::device_pointer == CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
static_assert(pointer_attribute::is_managed == CU_POINTER_ATTRIBUTE_IS_MANAGED);
static_assert(pointer_attribute::device_index == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
static_assert(pointer_attribute::range_start == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
static_assert(pointer_attribute::range_bytes == CU_POINTER_ATTRIBUTE_RANGE_SIZE);
static_assert(non_blocking_stream == CU_STREAM_NON_BLOCKING);
static_assert(host_memory == CU_MEMORYTYPE_HOST && device_memory == CU_MEMORYTYPE_DEVICE);

static_assert(sizeof(Copy2D) == sizeof(CUDA_MEMCPY2D));
static_assert(offsetof(CopyEnd2D, memory_type) == offsetof(CUDA_MEMCPY2D, srcMemoryType));
static_assert(offsetof(CopyEnd2D, host) == offsetof(CUDA_MEMCPY2D, srcHost));
static_assert(offsetof(CopyEnd2D, device) == offsetof(CUDA_MEMCPY2D, srcDevice));
static_assert(offsetof(CopyEnd2D, pitch) == offsetof(CUDA_MEMCPY2D, srcPitch));
static_assert(offsetof(Copy2D, to) == offsetof(CUDA_MEMCPY2D, dstXInBytes));
static_assert(offsetof(Copy2D, row_bytes) == offsetof(CUDA_MEMCPY2D, WidthInBytes));

}  // namespace
}  // namespace crosslane::cuda
