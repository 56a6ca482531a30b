#pragma once

// How `crosslane compare -- PROGRAM` and `emit` see a program's work. The folder `observe` has the
// observers. A device that nobody observes has none.

#include "core/runtime/kernel_store.hpp"

namespace crosslane::runtime {

/// A launch, which has a `kernel`, or else a copy.
struct Work {
  const trace::TracedKernel* kernel = nullptr;
  const LoadedVariant* variant = nullptr;
  std::span<const detail::RawView* const> views;
  std::span<const std::uint64_t> scalars;
  /// Where one of them is null, `host` stands for it.
  const detail::RawView* to = nullptr;
  const detail::RawView* from = nullptr;
  const std::byte* host = nullptr;
};

/// It is called under the lock of its queue, which outlives it.
class QueueObserver : public backend::Interface {
 public:
  /// Calls `enqueue`, which gives `work` to the queue.
  virtual void watch(const Work& work, const std::function<void()>& enqueue) = 0;
  /// The program is about to get a way to wait for the work so far, such as an event.
  virtual void marked() {}
  virtual void finished() {}
};

class DeviceObserver : public backend::Interface {
 public:
  virtual std::unique_ptr<QueueObserver> observer_of(backend::Queue& queue) = 0;
  virtual void allocated(detail::Storage& /*storage*/, std::int64_t /*bytes*/) {}
  /// Whether the library should copy what it could reach in place, so that the observer sees it.
  [[nodiscard]] virtual bool wants_copies() const { return false; }
};

/// What an observer remembers of a buffer.
class History;

[[nodiscard]] bool is_observed();

/// `Device::open` in a process that `is_observed`.
std::shared_ptr<detail::DeviceState> open_observed(std::string_view name, DeviceOptions options);

/// For a device that the program has chosen, and not yet used. It gets an observer if one is due.
std::shared_ptr<detail::DeviceState> observed(std::shared_ptr<detail::DeviceState> device);

}  // namespace crosslane::runtime
