#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "workloads/io/arrays/array.hpp"
#include "workloads/io/input.hpp"
#include "workloads/io/sound/signal.hpp"

namespace crosslane::io {

[[nodiscard]] Array parse_npy(const Input& input, Warnings& warnings);

/// The same, but takes complex numbers too.
[[nodiscard]] Signal parse_npy_signal(const Input& input, Warnings& warnings);

/// What precedes row-major values of `value_bytes` each, in this machine's order. `kind` is NumPy's
/// letter for their type, such as 'f' or 'c'.
[[nodiscard]] std::string npy_header(std::size_t value_bytes, const std::vector<std::size_t>& shape,
                                     char kind = 'f');

}  // namespace crosslane::io
