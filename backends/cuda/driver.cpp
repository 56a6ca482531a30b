#include "backends/cuda/driver.hpp"

#include "core/support/shared_library.hpp"

#include <crosslane/detail/lifetime.hpp>
#include <crosslane/error.hpp>

#include <fmt/core.h>

#include <bit>

namespace crosslane::cuda {

Driver::Driver() {
  const support::SharedLibrary library({"libcuda.so.1"},
                                       "it needs an NVIDIA GPU and NVIDIA's driver");
  CROSSLANE_CUDA_ENTRY_POINTS(CROSSLANE_BIND_ENTRY_POINT)
  CROSSLANE_CUDA_FUNCTIONS(CROSSLANE_BIND_FUNCTION)
  if (library.has("cuGraphInstantiateWithFlags")) {
    CROSSLANE_CUDA_GRAPH_ENTRY_POINTS(CROSSLANE_BIND_ENTRY_POINT)
  }
  if (library.has("cuGraphAddNode_v2")) {
    CROSSLANE_CUDA_LOOP_FUNCTIONS(CROSSLANE_BIND_FUNCTION)
  }
  const Status result = own.init(0);
  if (result == stub_library) {
    throw UnavailableError(
        "libcuda.so.1 is the CUDA Toolkit's stub; install NVIDIA's driver, and keep the stubs out "
        "of LD_LIBRARY_PATH");
  }
  if (result == cuda_hip::status::no_device) {
    throw UnavailableError(
        "NVIDIA's driver sees no GPU; look at nvidia-smi and CUDA_VISIBLE_DEVICES");
  }
  if (result != 0) {
    throw UnavailableError(
        fmt::format("NVIDIA's driver did not start: {}; look at nvidia-smi", describe(result)));
  }
}

const char* Driver::text_of(Status result) const {
  const char* text = nullptr;
  own.error_text(result, &text);
  return text;
}

int Driver::handle_of(int index) const {
  int handle = 0;
  require(own.device(&handle, index), "finding the GPU");
  return handle;
}

std::uintptr_t Driver::start(int index) const {
  CUctx_st* context = nullptr;
  require(own.retain_context(&context, handle_of(index)), "starting the GPU");
  return reinterpret_cast<std::uintptr_t>(context);
}

void Driver::make_current(std::uintptr_t context) const {
  own.set_context(std::bit_cast<CUctx_st*>(context));
}

std::optional<int> Driver::index_of(cuda_hip::Stream* stream) const {
  CUctx_st* context = nullptr;
  if (own.stream_context(stream, &context) != 0) {
    // On a thread without a context, the CUDA runtime's default stream is that of the first GPU.
    return stream == nullptr ? std::optional(0) : std::nullopt;
  }
  int handle = 0;
  int count = 0;
  if (own.set_context(context) != 0 || own.context_device(&handle) != 0) return {};
  require(calls.device_count(&count), "counting the GPUs");
  for (int index = 0; index < count; ++index) {
    if (handle_of(index) == handle && start(index) == reinterpret_cast<std::uintptr_t>(context))
      return index;
  }
  return {};
}

Status Driver::allocate_host(void** memory, std::size_t bytes) const {
  return own.allocate_host(memory, bytes);
}

Status Driver::copy(void* to, void* from, std::size_t bytes, cuda_hip::Stream* stream) const {
  return own.copy(to, from, bytes, stream);
}

Status Driver::copy_rows(const cuda_hip::Rows& to, const cuda_hip::Rows& from,
                         std::size_t row_bytes, std::size_t rows, cuda_hip::Stream* stream) const {
  const auto end_of = [](const cuda_hip::Rows& end) -> CopyEnd2D {
    if (!end.on_device) return {.memory_type = host_memory, .host = end.first, .pitch = end.pitch};
    return {.memory_type = device_memory, .device = end.first, .pitch = end.pitch};
  };
  const Copy2D rectangle{end_of(from), end_of(to), row_bytes, rows};
  return own.copy_2d(&rectangle, stream);
}

Status Driver::allow_shared_memory(cuda_hip::Function* function, int bytes,
                                   unsigned* at_launch) const {
  *at_launch = bytes > most_static_shared_bytes ? bytes : 0;
  if (*at_launch == 0) return 0;
  return own.set_function_attribute(function, function_attribute::most_dynamic_shared_bytes, bytes);
}

// The driver knows the memory that anyone has pinned, and no other.
bool Driver::copies_slowly(void* host) const {
  return attribute_of(host, cuda_hip::pointer_attribute::memory_type, 0) == 0;
}

std::byte* Driver::allocation_end(void* pointer) const {
  auto* const first = attribute_of<std::byte*>(pointer, pointer_attribute::range_start, nullptr);
  const auto bytes = attribute_of<std::size_t>(pointer, pointer_attribute::range_bytes, 0);
  return first != nullptr && bytes != 0 ? first + bytes : nullptr;
}

const Driver& driver() {
  static const auto& started = detail::lasting_new<Driver>();
  return started;
}

}  // namespace crosslane::cuda
