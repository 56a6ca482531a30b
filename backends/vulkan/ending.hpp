#pragma once

// Drivers and shaderc shut themselves down at the end of a program. They do so before any older
// static object goes, whose destructor may still use a device or release one.

#include "core/support/exit_mark.hpp"

#include <shared_mutex>

namespace crosslane::vulkan {

/// Once it is passed, what the libraries hold is left to the operating system.
inline constinit support::ExitMark end_of_driver;

/// To be called whenever a library may have made static objects, or registered an exit handler.
void watch_for_ending();

/// For a thread of our own: no library shuts down while the result lives.
[[nodiscard]] std::shared_lock<std::shared_timed_mutex> delay_ending();

}  // namespace crosslane::vulkan
