#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>
#include <string_view>

namespace crosslane::runtime {

/// `printable(text)` in quotes, as JSON wants it.
[[nodiscard]] std::string json_string(std::string_view text);

/// The file that CROSSLANE_TRACE names, in Chrome's trace format. It is whole JSON after every
/// write. Processes that run at the same time share it, and one that finds none starts it afresh,
/// unless it holds something else.
class TraceFile {
 public:
  /// Null if the variable is empty, or after a warning if the file cannot be written. The file is
  /// never closed, since devices may end after `main`.
  static TraceFile* get();

  /// `events` are JSON objects, each after a comma.
  void append(std::string_view events);

 private:
  explicit TraceFile(std::string path);
  void lock(off_t byte, short type) const;
  void give_up(const std::string& cause);

  std::mutex mutex_;
  std::string path_;
  int descriptor_ = -1;
};

}  // namespace crosslane::runtime
