// Holds api.hpp against the CUDA Toolkit's headers, at compile time.

#include "backends/common/cuda_hip/stand_in.hpp"
#include "backends/cuda/api.hpp"

#include <cuda.h>
#include <nvrtc.h>

static_assert(sizeof(CUdeviceptr) == sizeof(void*));
CROSSLANE_STAND_IN(CUdeviceptr, void*);
CROSSLANE_STAND_IN(CUstream_st, Stream);
CROSSLANE_STAND_IN(CUevent_st, Event);
CROSSLANE_STAND_IN(CUmod_st, Module);
CROSSLANE_STAND_IN(CUfunc_st, Function);
CROSSLANE_STAND_IN(CUgraph_st, Graph);
CROSSLANE_STAND_IN(CUgraphExec_st, ExecutableGraph);
CROSSLANE_STAND_IN(const CUDA_MEMCPY2D, const cuda::Copy2D);

namespace crosslane::cuda {

CROSSLANE_CUDA_ENTRY_POINTS(CROSSLANE_CHECK_ENTRY_POINT)
CROSSLANE_CUDA_FUNCTIONS(CROSSLANE_CHECK_FUNCTION)
CROSSLANE_NVRTC_FUNCTIONS(CROSSLANE_CHECK_FUNCTION)

static_assert(cuda_hip::status::out_of_memory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(cuda_hip::status::deinitialized == CUDA_ERROR_DEINITIALIZED);
static_assert(stub_library == CUDA_ERROR_STUB_LIBRARY);
static_assert(cuda_hip::status::no_device == CUDA_ERROR_NO_DEVICE);
static_assert(cuda_hip::status::illegal_address == CUDA_ERROR_ILLEGAL_ADDRESS);
static_assert(attribute::multiprocessors == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
static_assert(attribute::integrated == CU_DEVICE_ATTRIBUTE_INTEGRATED);
static_assert(attribute::l2_cache_bytes == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
static_assert(attribute::capability_major == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(attribute::capability_minor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(attribute::most_shared_bytes ==
              CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
static_assert(function_attribute::most_dynamic_shared_bytes ==
              CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
static_assert(cuda_hip::pointer_attribute::memory_type == CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
static_assert(cuda_hip::pointer_attribute::device_pointer == CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
static_assert(cuda_hip::pointer_attribute::is_managed == CU_POINTER_ATTRIBUTE_IS_MANAGED);
static_assert(cuda_hip::pointer_attribute::device_index == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
static_assert(pointer_attribute::range_start == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
static_assert(pointer_attribute::range_bytes == CU_POINTER_ATTRIBUTE_RANGE_SIZE);
static_assert(cuda_hip::non_blocking_stream == CU_STREAM_NON_BLOCKING);
static_assert(host_memory == CU_MEMORYTYPE_HOST && device_memory == CU_MEMORYTYPE_DEVICE);

static_assert(sizeof(Copy2D) == sizeof(CUDA_MEMCPY2D));
static_assert(offsetof(CopyEnd2D, memory_type) == offsetof(CUDA_MEMCPY2D, srcMemoryType));
static_assert(offsetof(CopyEnd2D, host) == offsetof(CUDA_MEMCPY2D, srcHost));
static_assert(offsetof(CopyEnd2D, device) == offsetof(CUDA_MEMCPY2D, srcDevice));
static_assert(offsetof(CopyEnd2D, pitch) == offsetof(CUDA_MEMCPY2D, srcPitch));
static_assert(offsetof(Copy2D, to) == offsetof(CUDA_MEMCPY2D, dstXInBytes));
static_assert(offsetof(Copy2D, row_bytes) == offsetof(CUDA_MEMCPY2D, WidthInBytes));

#if CUDA_VERSION >= 12030
// `CUdeviceptr` is their type for the flags of `instantiate` too, so that one is checked by itself.
static_assert(std::is_same_v<decltype(cuGraphInstantiateWithFlags),
                             CUresult(CUgraphExec*, CUgraph, unsigned long long)>);
CROSSLANE_CHECK_ENTRY_POINT(begin_capture, cuStreamBeginCapture_v2)
CROSSLANE_CHECK_ENTRY_POINT(end_capture, cuStreamEndCapture)
CROSSLANE_CHECK_ENTRY_POINT(destroy_graph, cuGraphDestroy)
CROSSLANE_CHECK_ENTRY_POINT(launch_graph, cuGraphLaunch)
CROSSLANE_CHECK_ENTRY_POINT(destroy_executable, cuGraphExecDestroy)
static_assert(sizeof(CUgraphConditionalHandle) == sizeof(LoopNode::condition));
static_assert(cuda_hip::relaxed_capture == CU_STREAM_CAPTURE_MODE_RELAXED);
static_assert(resets_condition == CU_GRAPH_COND_ASSIGN_DEFAULT);
static_assert(LoopNode{}.node_type == CU_GRAPH_NODE_TYPE_CONDITIONAL);
static_assert(LoopNode{}.condition_type == CU_GRAPH_COND_TYPE_WHILE);
static_assert(sizeof(LoopNode) == sizeof(CUgraphNodeParams));
static_assert(offsetof(LoopNode, condition) == offsetof(CUgraphNodeParams, conditional.handle));
static_assert(offsetof(LoopNode, bodies) == offsetof(CUgraphNodeParams, conditional.phGraph_out));
static_assert(offsetof(LoopNode, context) == offsetof(CUgraphNodeParams, conditional.ctx));
#endif

}  // namespace crosslane::cuda
