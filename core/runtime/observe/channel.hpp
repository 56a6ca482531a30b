#pragma once

#include "core/runtime/observe/protocol.hpp"

namespace crosslane::observation {

/// A process's end of the file that it shares with the tool. Any thread may use it.
class Channel {
 public:
  /// Null if the process is not observed, or after a warning if the file cannot be used. It is
  /// never closed, since devices may end after `main`.
  static Channel* get();

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] Board& board() const { return *board_; }

  /// The index of the tally for this work, which is the same in every process.
  std::size_t tally_for(Label label);

  /// Throws `DeviceError` if it cannot.
  void append(const std::string& record);

 private:
  Channel() = default;
  /// Returns what went wrong, if anything.
  std::string connect(const std::string& path);

  int descriptor_ = -1;
  Board* board_ = nullptr;
  Request request_;
};

}  // namespace crosslane::observation
