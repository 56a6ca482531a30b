#pragma once

#include <crosslane/error.hpp>

#include <exception>
#include <new>
#include <string>

namespace crosslane::tool {

inline constexpr int exit_right = 0;
inline constexpr int exit_answer_is_no = 1;
inline constexpr int exit_bad_usage = 2;
inline constexpr int exit_device_failed = 3;
inline constexpr int exit_interrupted = 130;

inline int exit_code_for(const std::exception& error) {
  if (dynamic_cast<const FindingError*>(&error)) return exit_answer_is_no;
  return dynamic_cast<const UsageError*>(&error) ? exit_bad_usage : exit_device_failed;
}

inline std::string describe(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "the host's memory ran out" : error.what();
}

}  // namespace crosslane::tool
