#include "backends/common/simd/loaded_kernel.hpp"

#include "core/runtime/host_device.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <system_error>
#include <utility>

namespace crosslane::simd {
namespace {

/// The loader knows libraries by their paths, and descriptors are reused. So each path spells
/// out a serial number, in slashes and dots that change nothing.
std::string unique_path_of(int descriptor) {
  static std::atomic<std::uint64_t> loaded{0};
  std::string path = "/proc/self/fd/";
  // Each backend that holds this code counts for itself, so the counter's address is spelled too.
  for (const std::uint64_t number :
       {std::uint64_t{reinterpret_cast<std::uintptr_t>(&loaded)}, ++loaded}) {
    for (std::uint64_t rest = number; rest != 0; rest /= 2) path += rest % 2 != 0 ? "./" : ".//";
    path += ".///";
  }
  return path + std::to_string(descriptor);
}

/// Loads from memory, so that the cache and the temporary folder need not allow execution.
void* load_library(const std::string& binary) {
  const int descriptor = memfd_create("crosslane-kernel", MFD_CLOEXEC);
  const bool written =
      descriptor >= 0 && write(descriptor, binary.data(), binary.size()) == std::ssize(binary);
  const int cause = errno;
  void* library =
      written ? dlopen(unique_path_of(descriptor).c_str(), RTLD_NOW | RTLD_LOCAL) : nullptr;
  if (descriptor >= 0) close(descriptor);
  if (library != nullptr) return library;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the state of dlerror is per thread.
  throw DeviceError(fmt::format("cannot load the compiled kernel: {}",
                                written ? dlerror() : std::generic_category().message(cause)));
}

// Plain variables, since a global's destructor may launch after this thread's objects have gone.
thread_local std::shared_ptr<void>* scratch = nullptr;
thread_local std::int64_t scratch_bytes = 0;

struct ScratchOwner {
  ScratchOwner() = default;
  ScratchOwner(const ScratchOwner&) = delete;
  ScratchOwner& operator=(const ScratchOwner&) = delete;
  ~ScratchOwner() { release(); }

  static void release() {
    delete std::exchange(scratch, nullptr);
    scratch_bytes = 0;
  }
};

void grow_scratch(std::int64_t bytes) {
  thread_local const ScratchOwner owner;
  ScratchOwner::release();
  scratch = new std::shared_ptr<void>(runtime::allocate_host(bytes));
  scratch_bytes = bytes;
}

}  // namespace

LoadedKernel::LoadedKernel(const std::string& binary)
    : library_(load_library(binary), dlclose),
      run_(reinterpret_cast<RunFunction*>(dlsym(library_.get(), "xl_run"))) {
  auto* const describe = reinterpret_cast<void (*)(Layout*)>(dlsym(library_.get(), "xl_layout"));
  if (run_ == nullptr || describe == nullptr)
    throw DeviceError("the compiled kernel lacks its entry points");
  describe(&layout_);
}

LoadedKernel::Work::Work(const LoadedKernel& kernel, const backend::Dispatch& dispatch)
    : kernel_(kernel),
      buffers_(&memory_),
      scalars_(dispatch.scalars.data()),
      units_(dispatch.count) {
  units_[0] = (units_[0] + kernel.layout_.unit_width - 1) / kernel.layout_.unit_width;
  buffers_.reserve(dispatch.buffers.size());
  for (const backend::BufferArgument& buffer : dispatch.buffers)
    buffers_.push_back(runtime::host_address(buffer));
}

bool LoadedKernel::Work::run(std::int64_t first, std::int64_t last) const noexcept {
  try {
    if (scratch == nullptr || scratch_bytes < kernel_.layout_.scratch_bytes)
      grow_scratch(kernel_.layout_.scratch_bytes);
  } catch (const std::exception&) {
    return false;
  }
  kernel_.run_(buffers_.data(), scalars_, units_.data(), first, last, scratch->get());
  return true;
}

}  // namespace crosslane::simd
