#pragma once

#include <cstdlib>
#include <string_view>

namespace crosslane::support {

/// Empty if the variable is not set.
inline std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace crosslane::support
