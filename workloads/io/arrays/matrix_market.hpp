#pragma once

#include "workloads/io/arrays/array_pieces.hpp"
#include "workloads/io/input.hpp"

namespace crosslane::io {

/// The banner in lower case, from "matrixmarket" on, even if it is damaged or not the first line.
/// Empty if there is none.
[[nodiscard]] std::string matrix_market_banner(std::string_view text);

/// Of a sparse matrix it keeps only the rows that `choose` picks, if that is given.
[[nodiscard]] Matrix parse_matrix_market(const Input& input, const ReadOptions& options,
                                         Warnings& warnings, const ChooseRows& choose = {});

}  // namespace crosslane::io
