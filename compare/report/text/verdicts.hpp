#pragma once

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// Says which device is fastest, where one overtakes another as an option grows, and which value
/// of an option suits each. It speaks of our kernels and the serial row, not of other peers. It
/// names no winner beside a time that is in doubt. A program's kernels share one sentence.
[[nodiscard]] std::vector<Conclusion> verdicts_of(std::span<const Row> rows);

}  // namespace crosslane::tool
