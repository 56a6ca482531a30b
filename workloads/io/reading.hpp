#pragma once

#include <string>
#include <vector>

namespace crosslane::io {

struct ReadOptions {
  /// In text tables, `1,5` is one and a half, and a comma never separates columns.
  bool decimal_comma = false;
};

/// Sentences for the user, each naming its file. Readers append to it; the caller prints it.
using Warnings = std::vector<std::string>;

}  // namespace crosslane::io
