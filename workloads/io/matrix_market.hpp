#pragma once

#include "workloads/io/input.hpp"
#include "workloads/io/sparse.hpp"

namespace crosslane::io {

[[nodiscard]] Matrix parse_matrix_market(const Input& input, const ReadOptions& options,
                                         Warnings& warnings);

}  // namespace crosslane::io
