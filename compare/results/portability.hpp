#pragma once

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// A score for each workload that has a right peer on some device. Where options are varied, it is
/// that of the last point with such a peer.
[[nodiscard]] std::vector<Portability> portability_of(const Comparison& comparison);

}  // namespace crosslane::tool
