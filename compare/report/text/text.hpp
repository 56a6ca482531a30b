#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compare/results/ceilings.hpp"
#include "workloads/framework/problem.hpp"

namespace crosslane::tool {

/// Three significant digits, and no exponent at ordinary magnitudes.
[[nodiscard]] std::string format_figure(double value);

/// Such as "1.25 ms".
[[nodiscard]] std::string format_seconds(double seconds);

/// Such as "48.0 KiB".
[[nodiscard]] std::string format_bytes(std::int64_t bytes);

[[nodiscard]] std::string format_field(const workloads::Result::Field& field);

/// The memory and arithmetic ceilings, in a line.
[[nodiscard]] std::string describe_ceilings(const Ceilings& ceilings);

using Cells = std::vector<std::string>;

/// Lines of columns. `alignments` has an 'l' or an 'r' for each column. A line of one cell is
/// printed as it is, the last text of another short line may run on, and a column is left out if
/// it is empty in every line after the first `heading_lines`.
[[nodiscard]] std::string format_columns(std::vector<Cells> lines, std::string_view alignments,
                                         std::size_t heading_lines = 0);

}  // namespace crosslane::tool
