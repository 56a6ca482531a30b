#include "backends/vulkan/ending.hpp"

#include "core/support/fork_mark.hpp"

#include <crosslane/error.hpp>

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>

namespace crosslane::vulkan {
namespace {

std::atomic<bool> has_begun_to_end = false;

std::shared_timed_mutex& delays() {
  static auto* const never_destroyed = new std::shared_timed_mutex;
  return *never_destroyed;
}

void begin_to_end(int status, void* process) {
  // The driver's own handler would wait for ever for threads that a child of `fork` lacks.
  if (static_cast<const support::ForkMark*>(process)->is_inherited()) {
    std::cout.flush();
    static_cast<void>(std::fflush(nullptr));
    _exit(status);
  }
  if (has_begun_to_end.exchange(true)) return;
  const std::unique_lock lock(delays(), std::chrono::seconds(1));
}

}  // namespace

void watch_for_ending() {
  // Handlers and destructors run newest first. Without room for this one, the last must do.
  static support::ForkMark process;
  static_cast<void>(on_exit(begin_to_end, &process));
}

bool is_ending() { return has_begun_to_end; }

void refuse_if_ending() {
  if (!is_ending()) return;
  throw UnavailableError(
      "the program is ending, and the Vulkan driver with it; use the device before main returns");
}

std::shared_lock<std::shared_timed_mutex> delay_ending() { return std::shared_lock(delays()); }

}  // namespace crosslane::vulkan
