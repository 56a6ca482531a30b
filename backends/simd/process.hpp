#pragma once

#include <string>
#include <vector>

namespace crosslane::simd {

struct ProcessResult {
  bool succeeded = false;
  /// Standard output and standard error, or why it did not start.
  std::string output;
};

/// Runs a program, found through PATH, without a shell, and waits for it.
ProcessResult run_process(std::vector<std::string> arguments);

}  // namespace crosslane::simd
