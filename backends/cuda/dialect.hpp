#pragma once

#include "core/emit/dialect.hpp"

namespace crosslane::cuda {

const emit::ThreadDialect& dialect();

/// With arithmetic that names its rounding, which neither NVRTC nor the assembler fuses.
const emit::ThreadDialect& exact_dialect();

}  // namespace crosslane::cuda
