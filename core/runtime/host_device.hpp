#pragma once

// What the devices that work in host memory, on the calling thread, have in common.

#include "core/runtime/backend.hpp"

namespace crosslane::runtime {

class HostMemory : public backend::Memory {
 public:
  explicit HostMemory(std::shared_ptr<void> bytes) : bytes_(std::move(bytes)) {}
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(bytes_.get()); }
  [[nodiscard]] backend::NativeMemory native() const override {
    return backend::NativeMemory::at(data());
  }

 private:
  std::shared_ptr<void> bytes_;
};

class HostProgram : public backend::Program {
 public:
  /// Returns when the work is done. Several threads may call it at once.
  virtual void run(const backend::Dispatch& dispatch) const = 0;
};

/// The address of a buffer argument of a `HostDevice`; null for an empty one.
std::byte* host_address(const backend::BufferArgument& buffer);

/// Fills in the sizes of the host's memory and cache.
void describe_host_memory(DeviceInfo& info);

/// Sets the traits of a processor's vectors of so many bytes.
void describe_host_vectors(Traits& traits, int bytes);

/// Memory, queues and events for programs that are `HostProgram`s.
class HostDevice : public backend::Device {
 public:
  using Device::Device;

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override;
  std::unique_ptr<backend::Memory> wrap(void* host, std::int64_t bytes) final;
  std::shared_ptr<void> allocate_pinned(std::int64_t bytes) final;
  std::unique_ptr<backend::Queue> new_queue() override;
};

/// A device that takes all work and does none, for `Device::for_target`.
std::unique_ptr<backend::Device> make_idle_device(backend::Target target);

/// Aligned host memory; throws `OutOfMemoryError`.
std::shared_ptr<void> allocate_host(std::int64_t bytes);

}  // namespace crosslane::runtime
