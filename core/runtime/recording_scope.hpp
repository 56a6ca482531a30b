#pragma once

// For the library's own calls that a `Recording` cannot repeat.

#include <string_view>

namespace crosslane::detail {
struct RecordingState;
}

namespace crosslane::runtime {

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

/// Throws `UsageError`, that a recording cannot do this, if the thread is making one.
void refuse_in_recording(std::string_view deed);

}  // namespace crosslane::runtime
