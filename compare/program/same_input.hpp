#pragma once

#include <poll.h>

#include <cstdio>
#include <memory>

#include "compare/program/descriptor.hpp"

namespace crosslane::tool::programs {

/// Gives each run of a program all of this process's standard input. A stream is read only as a run
/// takes it, so one that never ends holds nothing up. A terminal gives nothing.
class SameInput {
 public:
  SameInput();

  /// The standard input of the next run.
  [[nodiscard]] OpenFile begin_run();

  /// During the run, `advance` is due whenever this is ready.
  [[nodiscard]] pollfd awaited() const;
  void advance();

  /// The run sees the end of its input only if no other process holds this descriptor.
  [[nodiscard]] int outlet() const { return to_run_; }

 private:
  void keep_more();

  /// Where a file stood at first; negative for all else.
  off_t file_start_ = -1;
  bool is_stream_ = false;
  bool has_ended_ = false;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> kept_{nullptr, std::fclose};
  off_t kept_bytes_ = 0;
  off_t sent_bytes_ = 0;
  OpenFile to_run_;
};

}  // namespace crosslane::tool::programs
