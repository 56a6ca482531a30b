#include "backends/vulkan/ending.hpp"

#include <crosslane/error.hpp>

#include <atomic>
#include <cstdlib>
#include <mutex>

namespace crosslane::vulkan {
namespace {

std::atomic<bool> has_begun_to_end = false;

std::shared_timed_mutex& delays() {
  static auto* const never_destroyed = new std::shared_timed_mutex;
  return *never_destroyed;
}

void begin_to_end() {
  if (has_begun_to_end.exchange(true)) return;
  // Not for ever: in a forked child, the thread that holds it is gone.
  const std::unique_lock lock(delays(), std::chrono::seconds(1));
}

}  // namespace

void watch_for_ending() {
  // Handlers and destructors run newest first. Without room for this one, the last must do.
  static_cast<void>(std::atexit(begin_to_end));
}

bool is_ending() { return has_begun_to_end; }

void refuse_if_ending() {
  if (!is_ending()) return;
  throw UnavailableError(
      "the program is ending, and the Vulkan driver with it; use the device before main returns");
}

std::shared_lock<std::shared_timed_mutex> delay_ending() { return std::shared_lock(delays()); }

}  // namespace crosslane::vulkan
