#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace crosslane::io {

/// What a text table's first row is, if it holds numbers and no header stands above it.
enum class FirstRow : std::uint8_t { unstated, header, data };

struct ReadOptions {
  /// In text tables, `1,5` is one and a half, and a comma never separates columns.
  bool decimal_comma = false;
  FirstRow first_row = FirstRow::unstated;
};

/// Sentences for the user, each naming its file. Readers append to it; the caller prints it.
using Warnings = std::vector<std::string>;

}  // namespace crosslane::io
