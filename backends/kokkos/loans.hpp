#pragma once

#include "backends/kokkos/devices.hpp"

#include <map>
#include <mutex>

namespace crosslane::kokkos {

/// What a device holds of a space. Kokkos takes nothing back once it is finalized, so each loan is
/// repaid when it is dropped or when Kokkos is finalized, whichever comes first.
class Loans : public std::enable_shared_from_this<Loans> {
 public:
  static std::shared_ptr<Loans> from(Space space);

  /// Memory from the space; throws `OutOfMemoryError`.
  std::shared_ptr<void> allocate(std::int64_t bytes);

  /// `queue`, which refuses work after Kokkos is finalized.
  std::unique_ptr<backend::Queue> hold(std::unique_ptr<backend::Queue> queue);

 private:
  std::shared_ptr<void> borrow(void* thing, std::function<void()> give_back);
  void repay(void* thing);
  void repay_all();

  Space space_;
  std::mutex mutex_;
  std::map<void*, std::function<void()>> open_;
};

}  // namespace crosslane::kokkos
