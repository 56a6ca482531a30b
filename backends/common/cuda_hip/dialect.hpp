#pragma once

#include "core/compiler/emit/dialect.hpp"

namespace crosslane::cuda_hip {

/// The C++ that CUDA and HIP have in common. Each adds its subgroup operations and its
/// approximate roots.
emit::ThreadDialect common_dialect();

}  // namespace crosslane::cuda_hip
