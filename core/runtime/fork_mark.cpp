#include "core/runtime/fork_mark.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>
#include <pthread.h>

#include <atomic>

namespace crosslane::runtime {
namespace {

std::atomic<int> forks_so_far = 0;
const int counting_forks = pthread_atfork(nullptr, nullptr, [] { ++forks_so_far; });

}  // namespace

int ForkMark::forks_behind() { return forks_so_far.load(std::memory_order_relaxed); }

void refuse_after_fork(std::string_view what) {
  throw UnavailableError(
      fmt::format("{} was started before this process was forked, and its driver does not survive "
                  "that; fork before the first device is opened or listed, or use openmp",
                  what));
}

}  // namespace crosslane::runtime
