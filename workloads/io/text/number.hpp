#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crosslane::io {

/// The number that all of `text` spells, in any locale: `-1.5`, `+2e3`, `1.5D+01`, `nan`, `inf`.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

/// Appends the shortest text that reads back to the same bits.
void append_number(std::string& text, double value);
void append_number(std::string& text, float value);

}  // namespace crosslane::io
