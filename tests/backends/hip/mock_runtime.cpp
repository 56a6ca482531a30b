#include "tests/backends/hip/mock_runtime.hpp"

#include <elf.h>
#include <hip/hip_version.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <optional>

namespace {

/// Whatever a handle or an address stands for.
struct Object {
  int gpu = 0;
  std::vector<char> bytes;
  bool is_pinned = false;
  /// Of an event: the launches before it, each of which takes a millisecond.
  int time = 0;
  /// Of a graph, or of a stream that is being captured: its launches.
  std::optional<int> captured;
};

std::map<const char*, Object> objects;
thread_local int current_gpu = 0;
int launches = 0;

template <class Handle>
hipError_t create(Handle* handle, std::size_t bytes = 1, bool is_pinned = false) {
  Object object{current_gpu, std::vector<char>(bytes), is_pinned};
  char* const first = object.bytes.data();
  objects[first] = std::move(object);
  *handle = reinterpret_cast<Handle>(first);
  return hipSuccess;
}

hipError_t destroy(const void* handle) {
  return objects.erase(static_cast<const char*>(handle)) == 1 ? hipSuccess : hipErrorInvalidHandle;
}

/// Null unless `address` lies within an object.
Object* find(const void* address) {
  const auto* const byte = static_cast<const char*>(address);
  const auto after = objects.upper_bound(byte);
  if (after == objects.begin()) return nullptr;
  auto& [first, object] = *std::prev(after);
  return std::less()(byte, first + object.bytes.size()) ? &object : nullptr;
}

bool is_current(const void* handle) { return find(handle) && find(handle)->gpu == current_gpu; }

template <class T>
hipError_t answer(void* place, T value) {
  *static_cast<T*>(place) = value;
  return hipSuccess;
}

}  // namespace

mock_hip::State& mock_hip::state() {
  static State state;
  return state;
}

std::size_t mock_hip::live_objects() { return objects.size(); }

using mock_hip::state;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-named-parameter)
hipError_t hipInit(unsigned) { return hipSuccess; }

hipError_t hipRuntimeGetVersion(int* version) { return answer<int>(version, HIP_VERSION); }

const char* hipGetErrorString(hipError_t) { return "the mock's failure"; }

hipError_t hipGetDeviceCount(int* count) {
  *count = static_cast<int>(state().gpus.size());
  return *count > 0 ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int index) {
  const mock_hip::Gpu& gpu = state().gpus.at(index);
  *properties = {};
  std::ranges::copy(gpu.name, properties->name);
  std::ranges::copy(gpu.architecture, properties->gcnArchName);
  properties->warpSize = gpu.wave_width;
  properties->totalGlobalMem = mock_hip::memory_bytes;
  properties->sharedMemPerBlock = 65536;
  properties->multiProcessorCount = 104 + index;
  properties->l2CacheSize = 8 << 20;
  return hipSuccess;
}

hipError_t hipSetDevice(int index) { return answer(&current_gpu, index); }

hipError_t hipDeviceSynchronize() {
  ++state().waits;
  return state().work_status;
}

hipError_t hipMalloc(void** memory, std::size_t bytes) {
  if (objects.size() >= state().most_objects) return hipErrorOutOfMemory;
  return state().allocation_status == hipSuccess ? create(memory, bytes)
                                                 : state().allocation_status;
}

hipError_t hipHostMalloc(void** memory, std::size_t bytes, unsigned) {
  return create(memory, bytes, true);
}

hipError_t hipFree(void* memory) { return destroy(memory); }

hipError_t hipHostFree(void* memory) { return destroy(memory); }

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, void* pointer) {
  const Object* object = find(pointer);
  if (object == nullptr) return hipErrorInvalidValue;
  switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return answer(value, object->is_pinned ? hipMemoryTypeHost : hipMemoryTypeDevice);
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER: return answer(value, pointer);
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED: return answer(value, 0);
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return answer(value, object->gpu);
    default: return hipErrorNotSupported;
  }
}

hipError_t hipMemGetAddressRange(void** first, std::size_t* bytes, void* pointer) {
  Object* object = find(pointer);
  if (object == nullptr) return hipErrorNotFound;
  *first = object->bytes.data();
  return answer(bytes, object->bytes.size());
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  return hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

hipError_t hipMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                            std::size_t from_pitch, std::size_t row_bytes, std::size_t rows,
                            hipMemcpyKind kind, hipStream_t) {
  if (kind != hipMemcpyDefault) return hipErrorInvalidMemcpyDirection;
  if (row_bytes > std::min(to_pitch, from_pitch)) return hipErrorInvalidPitchValue;
  for (std::size_t row = 0; row < rows; ++row) {
    std::memcpy(static_cast<char*>(to) + row * to_pitch,
                static_cast<const char*>(from) + row * from_pitch, row_bytes);
  }
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) { return create(stream); }

hipError_t hipStreamDestroy(hipStream_t stream) { return destroy(stream); }

hipError_t hipStreamSynchronize(hipStream_t) { return hipDeviceSynchronize(); }

hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t event, unsigned) {
  return find(event) ? hipSuccess : hipErrorInvalidHandle;
}

int hipGetStreamDeviceId(hipStream_t stream) {
  if (stream == nullptr) return current_gpu;
  // The real one takes hipStreamLegacy for an address.
  if (reinterpret_cast<std::size_t>(stream) == 1) std::abort();
  return find(stream) ? find(stream)->gpu : -1;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned) { return create(event); }

hipError_t hipEventDestroy(hipEvent_t event) { return destroy(event); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t) {
  return is_current(event) ? answer(&find(event)->time, launches) : hipErrorInvalidHandle;
}

hipError_t hipEventSynchronize(hipEvent_t) { return state().work_status; }

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end) {
  return answer(milliseconds, static_cast<float>(find(end)->time - find(start)->time));
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  if (state().on_load) state().on_load();
  Elf64_Ehdr header{};
  std::memcpy(&header, image, sizeof(header));
  if (header.e_machine != EM_AMDGPU || header.e_type != ET_DYN) return hipErrorInvalidImage;
  // The table of sections comes last.
  const std::string_view code(static_cast<const char*>(image), header.e_shoff);
  if (code.find(state().gpus.at(current_gpu).architecture) == std::string_view::npos)
    return hipErrorNoBinaryForGpu;
  const hipError_t status = create(module, code.size());
  std::ranges::copy(code, find(*module)->bytes.begin());
  return status;
}

hipError_t hipModuleUnload(hipModule_t module) { return destroy(module); }

/// A function is the address of its descriptor's name within the module.
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  const auto found = std::ranges::search(find(module)->bytes, std::string(name) + ".kd" + '\0');
  if (found.empty()) return hipErrorNotFound;
  return answer(static_cast<void*>(function), reinterpret_cast<hipFunction_t>(found.data()));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned x, unsigned y, unsigned z,
                                 unsigned group_x, unsigned group_y, unsigned group_z, unsigned,
                                 hipStream_t stream, void** arguments, void**) {
  if (!is_current(function) || hipGetStreamDeviceId(stream) != current_gpu)
    return hipErrorInvalidHandle;
  if (std::uint64_t{x} * group_x > UINT32_MAX) return hipErrorInvalidConfiguration;
  if (find(stream) && find(stream)->captured)
    return answer(&*find(stream)->captured, *find(stream)->captured + 1);
  ++launches;
  if (state().on_launch) {
    state().on_launch({reinterpret_cast<const char*>(function),
                       {x, y, z},
                       {group_x, group_y, group_z},
                       stream,
                       arguments});
  }
  return hipSuccess;
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode) {
  find(stream)->captured = 0;
  return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  const hipError_t status = create(graph);
  std::swap(find(*graph)->captured, find(stream)->captured);
  return status;
}

hipError_t hipGraphDestroy(hipGraph_t graph) { return destroy(graph); }

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                        unsigned long long) {
  if (state().graph_status != hipSuccess) return state().graph_status;
  const hipError_t status = create(executable);
  find(*executable)->captured = find(graph)->captured;
  return status;
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t) {
  state().graph_sizes.push_back(find(executable)->captured.value_or(0));
  return hipSuccess;
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) { return destroy(executable); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-named-parameter)
