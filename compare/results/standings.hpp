#pragma once

#include <span>

#include "compare/results/row.hpp"

namespace crosslane::tool {

/// Gives a standing to the right rows among those of one input, unless no bound held them.
void work_out_standings(std::span<Row> rows);

/// The runs of rows that have one input: the same workload and the same varied options.
[[nodiscard]] std::vector<std::span<const Row>> blocks_of(std::span<const Row> rows);

enum class Clock : std::uint8_t { kernel, with_transfers };

[[nodiscard]] double seconds_by(Clock clock, const Row& row);

/// Whether the gap between two times lies inside their noise.
[[nodiscard]] bool is_tie(const Row& a, const Row& b, Clock clock = Clock::kernel);

}  // namespace crosslane::tool
