#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compare/results/row.hpp"

namespace crosslane::tool {

/// The lines that are neither blank nor a comment, and do not merely include a file or open or
/// close a namespace.
[[nodiscard]] int lines_of_code(std::string_view text);

/// The source file at `stem` and some extension, after those that it includes from its own folder.
/// Empty if there is no such file.
[[nodiscard]] std::vector<std::string> files_of_version(const std::string& stem);

/// Sets the row's lines of code from its `kernel_files`. Those that are not among the tool's
/// `source_files`, as the library's are not, do not count.
void count_lines(Row& row);

/// The lines that `count_lines` has counted, with their comments.
[[nodiscard]] std::string counted_text(const Row& row);

}  // namespace crosslane::tool
