#pragma once

#include "workloads/io/text/number.hpp"

namespace crosslane::io {

/// A number as people and spreadsheets write it in a table.
struct CellNumber : ExactNumber {
  /// The decimal mark that it was read with, or zero if it has none.
  char mark = 0;
  /// The mark could as well group thousands, as in `1,234`.
  bool ambiguous = false;
};

/// What `with_plain_numerals` leaves of a no-break space between thousands.
inline constexpr char group_space = '\xA0';

/// `text` with ASCII for the typographic forms of blanks, signs and digits.
[[nodiscard]] std::string with_plain_numerals(std::string_view text);

/// Takes either decimal mark, and grouped thousands where they leave no doubt (`1.234,5`).
[[nodiscard]] std::optional<CellNumber> parse_cell(std::string_view cell, char separator);

/// A number, or what stands in the place of one (`<0.5`, `n/a`), which must not pass for a name.
[[nodiscard]] bool is_meant_as_number(std::string_view cell);

}  // namespace crosslane::io
