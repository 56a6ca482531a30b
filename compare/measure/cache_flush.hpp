#pragma once

#include <crosslane/device.hpp>

#include "workloads/framework/host_array.hpp"

namespace crosslane::tool {

// Caches are flushed by reading other memory. Writing would leave dirty lines behind, and the next
// kernel would pay for their eviction.

class DeviceFlush {
 public:
  static constexpr const char* kernel_name = "flush_cache";

  explicit DeviceFlush(Device device);

  /// Does not wait: on a GPU the flush is still running while the host queues the timed step, so
  /// the cost of launching stays out of the time.
  void enqueue() const;

  [[nodiscard]] std::int64_t bytes() const;

 private:
  Device device_;
  Kernel<void(Out<std::uint64_t>, In<std::uint64_t>)> sweep_;
  Buffer<std::uint64_t> zeros_;
  Buffer<std::uint64_t> sink_;
};

/// The same for the calling thread's core.
class HostFlush {
 public:
  HostFlush();
  void run() const;

 private:
  workloads::HostArray<std::uint64_t> zeros_;
};

}  // namespace crosslane::tool
