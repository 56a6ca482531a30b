#pragma once

#include <span>

#include "compare/results/row.hpp"

namespace crosslane::tool {

/// Gives a standing to the right rows among those of one input, unless no bound held them or their
/// times are in doubt.
void work_out_standings(std::span<Row> rows);

/// The runs of rows that have one input: the same workload and the same varied options.
[[nodiscard]] std::vector<std::span<const Row>> blocks_of(std::span<const Row> rows);

enum class Clock : std::uint8_t { kernel, with_transfers };

[[nodiscard]] double seconds_by(Clock clock, const Row& row);

/// By how many seconds that time is uncertain: an interquartile range.
[[nodiscard]] double noise_by(Clock clock, const Row& row);

/// A gap inside the noise shows two times to be alike only if the noise is at most this share of
/// them.
inline constexpr double most_noise_in_a_tie = 0.25;

enum class Gap : std::uint8_t { clear, tie, too_noisy };

[[nodiscard]] Gap gap_between(const Row& a, const Row& b, Clock clock = Clock::kernel);

/// Whether the row's transfers take longer than the calls that only borrow the host's memory.
[[nodiscard]] inline bool has_transfers(const Row& row) { return row.seconds.transfers() >= 1e-5; }

/// True for the row that sums up a program. The rows of other workloads are then its kernels'.
[[nodiscard]] inline bool sums_up_program(const Row& row) { return row.workload == "(program)"; }

}  // namespace crosslane::tool
