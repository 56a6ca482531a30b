#include "core/support/fork_mark.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>
#include <pthread.h>

namespace crosslane::support {

std::atomic<int> forks_so_far = 0;

namespace {

const int counting_forks = pthread_atfork(nullptr, nullptr, [] { ++forks_so_far; });

}  // namespace

void refuse_after_fork(std::string_view what) {
  throw UnavailableError(fmt::format(
      "{} cannot be used: this process was forked after a driver had started, and drivers do not "
      "survive that; fork before the first device is opened or listed, or use openmp",
      what));
}

}  // namespace crosslane::support
