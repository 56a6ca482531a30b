#pragma once

#include "backends/hip/api.hpp"
#include "core/support/shared_library.hpp"

#include <mutex>

namespace crosslane::hip {

struct Properties {
  std::string name;
  std::string architecture;
  std::int64_t memory_bytes = 0;
  std::int64_t shared_bytes = 0;
  int wave_width = 0;
  int compute_units = 0;
  int cache_bytes = 0;
};

/// The HIP runtime: the one that the program has loaded, if any, so that their handles mix.
class Driver final : public cuda_hip::Driver {
 public:
  explicit Driver(const support::SharedLibrary& library);

  [[nodiscard]] std::string_view name() const override { return "HIP"; }
  [[nodiscard]] const char* text_of(Status result) const override;
  [[nodiscard]] std::uintptr_t start(int index) const override;
  void make_current(std::uintptr_t context) const override;
  [[nodiscard]] std::optional<int> index_of(cuda_hip::Stream* stream) const override;
  Status allocate_host(void** memory, std::size_t bytes) const override;
  Status copy(void* to, void* from, std::size_t bytes, cuda_hip::Stream* stream) const override;
  Status copy_rows(const cuda_hip::Rows& to, const cuda_hip::Rows& from, std::size_t row_bytes,
                   std::size_t rows, cuda_hip::Stream* stream) const override;
  [[nodiscard]] int device_memory_type() const override;
  [[nodiscard]] std::byte* allocation_end(void* pointer) const override;

  [[nodiscard]] Properties properties_of(int index) const;
  /// Such as "HIP 6.2".
  [[nodiscard]] std::string version() const;
  [[nodiscard]] const std::string& folder() const { return folder_; }

 private:
  Functions own_;
  PropertyLayout layout_;
  Status (*get_properties_)(void*, int) = nullptr;
  int version_ = 0;
  std::string folder_;
  mutable std::once_flag has_marked_shutdown_;
};

/// The started runtime, or `UnavailableError`.
const Driver& driver();

}  // namespace crosslane::hip
