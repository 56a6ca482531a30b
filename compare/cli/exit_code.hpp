#pragma once

#include <crosslane/error.hpp>
#include <crosslane/host_memory.hpp>

#include <exception>
#include <new>
#include <string>

#include "workloads/io/input.hpp"

namespace crosslane::tool {

inline constexpr int exit_right = 0;
inline constexpr int exit_answer_is_no = 1;
inline constexpr int exit_bad_usage = 2;
inline constexpr int exit_device_failed = 3;
inline constexpr int exit_interrupted = 130;

inline int exit_code_for(const std::exception& error) {
  if (dynamic_cast<const FindingError*>(&error)) return exit_answer_is_no;
  if (dynamic_cast<const io::TooLargeError*>(&error)) return exit_device_failed;
  return dynamic_cast<const UsageError*>(&error) ? exit_bad_usage : exit_device_failed;
}

/// For the end of a message on a driver's failure.
inline std::string ulimit_as_suspect() {
  const std::string limit = describe_memory_ulimit();
  return limit.empty() ? "" : " (" + limit + ", which may be too little for a driver)";
}

inline std::string describe(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error)) return describe_exhausted_memory();
  const std::string text = error.what();
  const bool lacks_cause =
      dynamic_cast<const DeviceError*>(&error) && text.find("ulimit") == std::string::npos;
  return lacks_cause ? text + ulimit_as_suspect() : text;
}

}  // namespace crosslane::tool
