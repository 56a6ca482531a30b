#pragma once

#include "core/compiler/emit/dialect.hpp"

namespace crosslane::simd {

/// How uniform values are computed.
const emit::ExpressionDialect& scalar_dialect();

/// The types and helper functions that begin every kernel's source. A lane of a mask has
/// `mask_bytes` bytes. It includes no header, since that would take longer than the kernel.
std::string prelude(int lanes, int mask_bytes);

}  // namespace crosslane::simd
