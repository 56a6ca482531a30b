#pragma once

#include "backends/common/simd/kernel_printer.hpp"
#include "core/runtime/backend.hpp"

#include <memory_resource>

namespace crosslane::simd {

/// A compiled kernel in this process.
class LoadedKernel {
 public:
  /// One launch, as units that any threads may do in any order.
  class Work {
   public:
    Work(const LoadedKernel& kernel, const backend::Dispatch& dispatch);

    [[nodiscard]] std::int64_t units() const { return units_[0] * units_[1] * units_[2]; }
    /// False if this thread has no memory for the kernel's arrays.
    [[nodiscard]] bool run(std::int64_t first, std::int64_t last) const noexcept;

   private:
    const LoadedKernel& kernel_;
    /// Keeps an ordinary launch off the heap.
    std::array<std::byte, 256> room_;
    std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
    std::pmr::vector<void*> buffers_;
    const std::uint64_t* scalars_;
    std::array<std::int64_t, 3> units_;
  };

  explicit LoadedKernel(const std::string& binary);

 private:
  std::unique_ptr<void, int (*)(void*)> library_;
  RunFunction* run_ = nullptr;
  Layout layout_;
};

}  // namespace crosslane::simd
