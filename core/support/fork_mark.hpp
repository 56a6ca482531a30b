#pragma once

#include <atomic>
#include <string_view>

namespace crosslane::support {

/// Between the first process of the program and this one.
extern std::atomic<int> forks_so_far;

/// Knows the process that made it. Neither drivers nor threads survive `fork`.
class ForkMark {
 public:
  /// Whether this is a child that `fork` made since.
  [[nodiscard]] bool is_inherited() const { return forks_ != forks_behind(); }

 private:
  static int forks_behind() { return forks_so_far.load(std::memory_order_relaxed); }

  int forks_ = forks_behind();
};

/// Throws the `UnavailableError` for `what`, which needs a driver that the parent started.
[[noreturn]] void refuse_after_fork(std::string_view what);

}  // namespace crosslane::support
