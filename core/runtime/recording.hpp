#pragma once

// How launches and copies get into a `Recording`.

#include "core/runtime/backend.hpp"

#include <atomic>
#include <utility>

namespace crosslane::detail {
struct RecordingState;
}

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

/// Says which recording, if any, takes this thread's work while it lives.
class RecordingScope {
 public:
  explicit RecordingScope(detail::RecordingState* recording);
  RecordingScope(const RecordingScope&) = delete;
  RecordingScope& operator=(const RecordingScope&) = delete;
  ~RecordingScope();

 private:
  detail::RecordingState* outer_;
};

bool is_recording();

/// For a thread that `is_recording`. Throws `UsageError` if the queue is not the recording's.
void record_step(const detail::QueueState& queue, Step step);

/// Throws `UsageError`, that a recording cannot do this, if the thread is making one.
void refuse_in_recording(std::string_view deed);

}  // namespace crosslane::runtime
