#pragma once

#include "workloads/framework/problem.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads::histogram {

/// The histogram of integers whose range is so far from 0 that edges in f64 could misplace one.
/// For any other input it gives nothing, and leaves the file as it is.
[[nodiscard]] std::unique_ptr<Problem> load_large_integers(const Request& request, io::Array& file,
                                                           io::Warnings& warnings);

}  // namespace crosslane::workloads::histogram
