#pragma once

#include <chrono>

namespace crosslane::runtime {

/// While it lives, the time limit of a program that the tool observes does not run.
class Excuse {
 public:
  Excuse();
  Excuse(const Excuse&) = delete;
  Excuse& operator=(const Excuse&) = delete;
  ~Excuse();

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace crosslane::runtime
