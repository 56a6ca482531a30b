#pragma once

#include "workloads/io/arrays/signal.hpp"
#include "workloads/io/arrays/sparse.hpp"
#include "workloads/io/arrays/table.hpp"

// The formats of numbers.
namespace crosslane::io {

[[nodiscard]] Signal parse_npy(const Input& input, bool takes_complex, Warnings& warnings);

[[nodiscard]] Matrix parse_matrix_market(const Input& input, const ReadOptions& options,
                                         Warnings& warnings, const ChooseRows& choose = {});

// Text tables have one rule: whatever is not taken as data, other than empty rows, plain comments
// and a header of names, is refused or named in a warning.

/// All numbers, with two extents. Columns that label the rows are left out.
[[nodiscard]] Array parse_text_matrix(const Input& input, const ReadOptions& options,
                                      Warnings& warnings);

[[nodiscard]] Table parse_text_columns(const Input& input, const ReadOptions& options,
                                       Warnings& warnings);

}  // namespace crosslane::io
