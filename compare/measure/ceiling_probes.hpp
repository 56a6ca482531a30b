#pragma once

#include <crosslane/device.hpp>

#include "compare/results/ceilings.hpp"

namespace crosslane::tool {

/// Runs the kernels and copies that show a device's limits; each rate is the best of several. A
/// `thorough` measurement samples for longer, and times copies even where rows make none.
[[nodiscard]] Ceilings measure_ceilings(const Device& device, bool thorough);

}  // namespace crosslane::tool
