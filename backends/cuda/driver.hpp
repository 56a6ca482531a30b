#pragma once

#include "backends/cuda/api.hpp"

namespace crosslane::cuda {

/// NVIDIA's driver, used through the primary contexts, as cuBLAS uses it.
class Driver final : public cuda_hip::Driver {
 public:
  Driver();

  [[nodiscard]] std::string_view name() const override { return "CUDA"; }
  [[nodiscard]] const char* text_of(Status result) const override;
  [[nodiscard]] std::uintptr_t start(int index) const override;
  void make_current(std::uintptr_t context) const override;
  [[nodiscard]] std::optional<int> index_of(cuda_hip::Stream* stream) const override;
  Status allocate_host(void** memory, std::size_t bytes) const override;
  Status copy(void* to, void* from, std::size_t bytes, cuda_hip::Stream* stream) const override;
  Status copy_rows(const cuda_hip::Rows& to, const cuda_hip::Rows& from, std::size_t row_bytes,
                   std::size_t rows, cuda_hip::Stream* stream) const override;
  Status allow_shared_memory(cuda_hip::Function* function, int bytes,
                             unsigned* at_launch) const override;
  Status begin_loop(cuda_hip::Stream* stream, cuda_hip::LoopAddresses end,
                    cuda_hip::OpenLoop* loop) const override;
  [[nodiscard]] bool copies_slowly(void* host) const override;
  [[nodiscard]] int device_memory_type() const override { return device_memory; }
  [[nodiscard]] std::byte* allocation_end(void* pointer) const override;

  [[nodiscard]] int handle_of(int index) const;

  Functions own;
};

/// The started driver, or `UnavailableError`.
const Driver& driver();

}  // namespace crosslane::cuda
