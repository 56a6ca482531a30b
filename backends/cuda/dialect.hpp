#pragma once

#include "core/compiler/emit/dialect.hpp"

#include <crosslane/traits.hpp>

namespace crosslane::cuda {

/// For exact math its arithmetic names its rounding, so neither NVRTC nor the assembler fuses.
emit::ThreadDialect dialect(Math math);

}  // namespace crosslane::cuda
