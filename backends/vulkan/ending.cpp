#include "backends/vulkan/ending.hpp"

#include "core/support/fork_mark.hpp"

#include <crosslane/detail/lifetime.hpp>

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>

namespace crosslane::vulkan {
namespace {

std::shared_timed_mutex& delays() {
  static auto& mutex = detail::lasting_new<std::shared_timed_mutex>();
  return mutex;
}

void begin_to_end(int status, void* process) {
  // The driver's own handler would wait for ever for threads that a child of `fork` lacks.
  if (static_cast<const support::ForkMark*>(process)->is_inherited()) {
    std::cout.flush();
    static_cast<void>(std::fflush(nullptr));
    _exit(status);
  }
  static std::once_flag once;
  std::call_once(once, [] { const std::unique_lock lock(delays(), std::chrono::seconds(1)); });
}

}  // namespace

void watch_for_ending() {
  // Handlers and destructors run newest first. Without room for this one, the last must do.
  static support::ForkMark process;
  static_cast<void>(on_exit(begin_to_end, &process));
  end_of_driver.place();
}

std::shared_lock<std::shared_timed_mutex> delay_ending() { return std::shared_lock(delays()); }

}  // namespace crosslane::vulkan
