#pragma once

#include "core/compiler/emit/dialect.hpp"

#include <crosslane/traits.hpp>

namespace crosslane::hip {

/// HIP C++, for waves of either width.
emit::ThreadDialect dialect(Math math);

}  // namespace crosslane::hip
