#pragma once

#include "workloads/io/input.hpp"

namespace crosslane::io {

/// Throws UsageError unless the file can hold what its header promises. OpenEXR's C++ reader, which
/// knows every compression, allocates on the header's word; its C reader does not, and so goes
/// first.
void check_openexr_header(const Input& input, Warnings& warnings);

/// Throws the UsageError for what the library has to complain of.
[[noreturn]] void fail_as_damaged(const Input& input, std::string_view complaint);

}  // namespace crosslane::io
