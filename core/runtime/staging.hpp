#pragma once

// Copies between a device and ordinary host memory, by way of pinned memory.

#include "core/runtime/backend.hpp"

#include <mutex>

namespace crosslane::runtime {

/// `Device::allocate_pinned`, for memory that `Staging` then knows to need no staging.
std::shared_ptr<void> allocate_known_pinned(backend::Device& device, std::int64_t bytes);
bool is_known_pinned(const void* host);

class Staging {
 public:
  explicit Staging(backend::Device& device) : device_(device) {}

  /// As `queue.copy`. One thread fills pinned memory at a fraction of the bus's speed, so a large
  /// copy of ordinary memory is shared among several, and is done when the call returns.
  void copy(backend::Queue& queue, const backend::Transfer& transfer);

  /// Fills `host` with what `read` leaves in the span that it is given. A driver takes a few bytes
  /// to pinned memory sooner.
  void read_through(std::span<std::byte> host,
                    const std::function<void(std::span<std::byte>)>& read);

 private:
  [[nodiscard]] bool is_slow(const void* host) const {
    return device_.copies_slowly(host) && !is_known_pinned(host);
  }

  backend::Device& device_;
  std::mutex pieces_mutex_, mailbox_mutex_;
  std::shared_ptr<void> pieces_, mailbox_;
};

}  // namespace crosslane::runtime
