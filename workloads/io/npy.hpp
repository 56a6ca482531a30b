#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "workloads/io/array.hpp"
#include "workloads/io/input.hpp"

namespace crosslane::io {

[[nodiscard]] Array parse_npy(const Input& input, Warnings& warnings);

/// What precedes row-major floating-point values of `value_bytes` each, in this machine's order.
[[nodiscard]] std::string npy_header(std::size_t value_bytes,
                                     const std::vector<std::size_t>& shape);

}  // namespace crosslane::io
