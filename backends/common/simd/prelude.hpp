#pragma once

#include "core/compiler/emit/dialect.hpp"

namespace crosslane::simd {

/// How uniform values are computed.
const emit::ExpressionDialect& scalar_dialect();

/// The types and helper functions that begin every kernel's source. A lane of a mask has
/// `mask_bytes` bytes. It includes no header, since that would take longer than the kernel.
std::string prelude(int lanes, int mask_bytes);

/// What follows it in a kernel that divides vectors of i32.
std::string_view vector_quotient();

/// Whether a source begins with the prelude for one item at a time.
inline bool has_no_lanes(std::string_view source) { return source.starts_with("#define W 1\n"); }

}  // namespace crosslane::simd
