#pragma once

#include <optional>
#include <string_view>

namespace crosslane::io {

/// A number as people and spreadsheets write it in a table.
struct CellNumber {
  double value = 0;
  /// The decimal mark that it was read with, or zero if it has none.
  char mark = 0;
  /// The mark could as well group thousands, as in `1,234`.
  bool ambiguous = false;
};

/// Takes either decimal mark, and grouped thousands where they leave no doubt (`1.234,5`).
[[nodiscard]] std::optional<CellNumber> parse_cell(std::string_view cell, char separator);

/// A number, or a failed attempt at one, which must not pass for a name or a label.
[[nodiscard]] bool is_meant_as_number(std::string_view field, char separator);

}  // namespace crosslane::io
