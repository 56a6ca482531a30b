#pragma once

#include "core/emit/dialect.hpp"

namespace crosslane::cuda {

const emit::ThreadDialect& dialect();

}  // namespace crosslane::cuda
