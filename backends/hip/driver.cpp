#include "backends/hip/driver.hpp"

#include "backends/common/amd/rocm.hpp"

#include <crosslane/error.hpp>

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace crosslane::hip {
namespace {

std::vector<std::string> runtime_candidates() {
  constexpr std::array names{"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                             "libamdhip64.so.5"};
  for (const char* name : names) {
    if (dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr) return {name};
  }
  // The runtime brings a whole compiler into the process, which is in vain without the kernel's
  // driver: amdgpu, or that of WSL.
  if (access("/dev/kfd", F_OK) != 0 && access("/dev/dxg", F_OK) != 0) {
    throw UnavailableError(
        "there is no /dev/kfd; it needs an AMD GPU, the kernel's driver amdgpu and ROCm 5 to 7");
  }
  std::vector<std::string> candidates;
  for (const std::string& folder : amd::rocm_folders("lib")) {
    for (const char* name : names) candidates.push_back(folder + name);
  }
  return candidates;
}

}  // namespace

Driver::Driver(const support::SharedLibrary& library)
    : layout_(library.has(properties_of_rocm_6.symbol) ? properties_of_rocm_6
                                                       : properties_of_rocm_5),
      folder_(library.folder()) {
  Functions& own = own_;
  CROSSLANE_HIP_ENTRY_POINTS(CROSSLANE_BIND_ENTRY_POINT)
  CROSSLANE_HIP_FUNCTIONS(CROSSLANE_BIND_FUNCTION)
  if (library.has("hipGraphInstantiateWithFlags")) {
    CROSSLANE_HIP_GRAPH_ENTRY_POINTS(CROSSLANE_BIND_ENTRY_POINT)
  }
  library.bind(get_properties_, layout_.symbol);
  int count = 0;
  Status result = own_.init(0);
  if (result == 0) result = calls.device_count(&count);
  if (result != 0) {
    throw UnavailableError(
        fmt::format("HIP sees no GPU: {}; look at rocminfo and HIP_VISIBLE_DEVICES, and at "
                    "whether you may write /dev/kfd",
                    describe(result)));
  }
  require(own_.version(&version_), "asking for HIP's version");
}

const char* Driver::text_of(Status result) const { return own_.error_text(result); }

std::uintptr_t Driver::start(int index) const {
  require(own_.set_device(index), "starting the GPU");
  std::call_once(has_marked_shutdown_, [this] { shutdown.place(); });
  return static_cast<std::uintptr_t>(index);
}

void Driver::make_current(std::uintptr_t context) const {
  own_.set_device(static_cast<int>(context));
}

std::optional<int> Driver::index_of(cuda_hip::Stream* stream) const {
  const int index = own_.stream_device(stream);
  return index >= 0 ? std::optional(index) : std::nullopt;
}

Status Driver::allocate_host(void** memory, std::size_t bytes) const {
  return own_.allocate_host(memory, bytes, 0);
}

Status Driver::copy(void* to, void* from, std::size_t bytes, cuda_hip::Stream* stream) const {
  return own_.copy(to, from, bytes, any_direction, stream);
}

Status Driver::copy_rows(const cuda_hip::Rows& to, const cuda_hip::Rows& from,
                         std::size_t row_bytes, std::size_t rows, cuda_hip::Stream* stream) const {
  return own_.copy_2d(to.first, to.pitch, from.first, from.pitch, row_bytes, rows, any_direction,
                      stream);
}

int Driver::device_memory_type() const { return device_memory_in(version_ / major_version_unit); }

std::byte* Driver::allocation_end(void* pointer) const {
  // The pointer's attribute for the size has only 32 bits.
  void* first = nullptr;
  std::size_t bytes = 0;
  if (own_.address_range(&first, &bytes, pointer) != 0 || first == nullptr) return nullptr;
  return static_cast<std::byte*>(first) + bytes;
}

Properties Driver::properties_of(int index) const {
  alignas(std::max_align_t) std::array<char, most_property_bytes + 1> bytes{};
  require(get_properties_(bytes.data(), index), "asking about the GPU");
  Properties found{.name = bytes.data(), .architecture = &bytes[layout_.architecture]};
  const auto read = [&](auto& member, std::size_t offset) {
    std::memcpy(&member, &bytes[offset], sizeof(member));
  };
  read(found.memory_bytes, layout_.memory_bytes);
  read(found.shared_bytes, layout_.shared_bytes);
  read(found.wave_width, layout_.wave_width);
  read(found.compute_units, layout_.compute_units);
  read(found.cache_bytes, layout_.cache_bytes);
  return found;
}

std::string Driver::version() const {
  return fmt::format("HIP {}.{}", version_ / major_version_unit,
                     version_ % major_version_unit / minor_version_unit);
}

const Driver& driver() {
  static const auto& started = detail::lasting_new<Driver>(support::SharedLibrary(
      runtime_candidates(), "install ROCm 5 to 7, or name its folder in ROCM_PATH"));
  return started;
}

}  // namespace crosslane::hip
