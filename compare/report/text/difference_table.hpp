#pragma once

#include "compare/results/difference.hpp"

namespace crosslane::tool {

[[nodiscard]] std::string difference_table(const Difference& difference);

}  // namespace crosslane::tool
