#pragma once

// How launches and copies get into a `Recording`.

#include "core/runtime/backend.hpp"
#include "core/runtime/recording_scope.hpp"

#include <atomic>
#include <utility>

namespace crosslane::runtime {

/// A launch or a copy that has been checked. Its functions keep alive what it uses.
struct Step {
  /// Gives it to the queue, as the program's own call would.
  std::function<void()> submit;
  /// Gives it straight to a backend's queue. Empty if the host has a part in it.
  std::function<void(backend::Queue&)> give;
  /// The one of the device's `work_counts` that `submit` raises.
  std::atomic<std::int64_t>* count = nullptr;
};

bool is_recording();

/// For a thread that `is_recording`. Throws `UsageError` if the queue is not the recording's.
void record_step(const detail::QueueState& queue, Step step);

}  // namespace crosslane::runtime
