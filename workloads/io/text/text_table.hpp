#pragma once

#include "workloads/io/arrays/array.hpp"
#include "workloads/io/input.hpp"
#include "workloads/io/text/table.hpp"

// Text tables have one rule: whatever is not taken as data, other than empty rows, plain comments
// and a header of names, is refused or named in a warning.
namespace crosslane::io {

/// All numbers, with two extents. Columns that label the rows are left out.
[[nodiscard]] Array parse_text_matrix(const Input& input, const ReadOptions& options,
                                      Warnings& warnings);

[[nodiscard]] Table parse_text_columns(const Input& input, const ReadOptions& options,
                                       Warnings& warnings);

}  // namespace crosslane::io
