#pragma once

#include <crosslane/detail/types.hpp>
#include <crosslane/error.hpp>

#include <doctest/doctest.h>

#include <functional>
#include <string>

namespace crosslane::testing {

/// The text of the `UsageError` that `action` throws.
inline std::string usage_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

/// A place as errors spell it.
inline std::string file_and_line(Location where) {
  return std::string(where.file_name()) + ":" + std::to_string(where.line()) + ":";
}

inline void check_mentions(const std::string& text, const std::string& part,
                           Location where = Location::current()) {
  INFO("at ", file_and_line(where), " '", text, "' should mention '", part, "'");
  CHECK(text.find(part) != std::string::npos);
}

}  // namespace crosslane::testing
