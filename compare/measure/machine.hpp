#pragma once

#include "compare/results/machine.hpp"

namespace crosslane::tool {

[[nodiscard]] Machine describe_machine(DeviceList devices);

/// The present time, as `Comparison::date` has it.
[[nodiscard]] std::string date_now();

}  // namespace crosslane::tool
