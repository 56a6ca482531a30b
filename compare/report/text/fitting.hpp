#pragma once

// Text that fits a terminal.

#include "compare/report/text/text.hpp"

namespace crosslane::tool {

inline constexpr std::size_t terminal_width = 80;

/// Lines of at most `width` bytes, broken at blanks where there are any.
[[nodiscard]] Cells broken_into_lines(std::string_view text, std::size_t width);

/// `text` after `start`, in lines that fit. Those after the first are indented by `indent`.
[[nodiscard]] std::string paragraph(std::string_view text, std::string_view start = "",
                                    std::size_t indent = 2);

struct TextColumn {
  static constexpr int wide_only = 0;
  static constexpr int always = 9;

  std::string heading;
  /// 'l' or 'r'.
  char alignment = 'r';
  /// Where not all fit, the columns of the least worth go first.
  int worth = always;
};

/// A table whose first column names the lines. A line of one cell is a heading. Unless it is to be
/// `wide`, it leaves out columns until it fits.
[[nodiscard]] std::string fitted_table(const std::vector<TextColumn>& columns,
                                       const std::vector<Cells>& lines, bool wide);

/// Names, each beside a text that takes as many lines as it needs.
[[nodiscard]] std::string named_paragraphs(const std::vector<Cells>& names_and_texts);

[[nodiscard]] bool fits_terminal(std::string_view text);

}  // namespace crosslane::tool
