#pragma once

#include <string_view>

namespace crosslane::support {

/// Passes a line to the program's warning handler, or to standard error.
void warn(std::string_view message);

}  // namespace crosslane::support
