#pragma once

#include "backends/common/cuda_hip/driver.hpp"

namespace crosslane::cuda_hip {

/// A GPU as other libraries in the process use it too. It is never released, so that opening a
/// device again is cheap.
class Context {
 public:
  Context(const Driver& driver, int index) : driver_(&driver), context_(driver.start(index)) {}

  /// The driver, with this GPU current on the calling thread.
  [[nodiscard]] const Driver& current() const {
    driver_->shutdown.require_ahead(driver_->name());
    driver_->make_current(context_);
    return *driver_;
  }

  const EntryPoints* operator->() const { return &current().calls; }

  /// What the driver holds then is left to the operating system.
  [[nodiscard]] bool has_ended() const { return driver_->shutdown.is_passed(); }

  /// Waits for the GPU, and calls `release` while nothing is being captured.
  void after_all_work(const std::function<void()>& release) const {
    const std::shared_lock lock(driver_->capturing);
    current().calls.synchronize();
    release();
  }

  void require(Status result, std::string_view doing) const { driver_->require(result, doing); }

 private:
  const Driver* driver_;
  std::uintptr_t context_;
};

}  // namespace crosslane::cuda_hip
