#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "compare/program/descriptor.hpp"

namespace crosslane::tool::programs {

struct Invocation {
  std::vector<std::string> words;
  /// Each is NAME=VALUE.
  std::vector<std::string> environment;
  /// Its standard input, output and error.
  std::array<int, 3> streams{};
};

struct Ending {
  /// An `errno`, if the program could not be started.
  int start_error = 0;
  /// As `wait` gives it.
  int status = 0;
  double seconds = 0;
  /// Whether processes that it had started outlived it, and were ended.
  bool left_processes = false;
};

/// A process that runs a program apart from the terminal. It sees to it that nothing which the
/// program starts outlives the run, even if this process is killed.
class Keeper {
 public:
  /// The keeper's process closes `unwanted`, unless that is negative.
  Keeper(Invocation invocation, int unwanted);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  ~Keeper();

  /// It is readable once the run is over.
  [[nodiscard]] int descriptor() const { return report_; }

  /// Stops the run, if it is not over.
  Ending finish();

 private:
  pid_t process_ = -1;
  OpenFile report_;
};

}  // namespace crosslane::tool::programs
