#pragma once

// What the terminal and the page both say of a row. Each is empty where there is nothing to say.

#include <span>

#include "compare/results/row.hpp"

namespace crosslane::tool {

/// Its workload, as a sentence calls it.
[[nodiscard]] std::string subject_name(const Row& row);

/// "serial", "cuda:0" or "cuda:0 peer cublas".
[[nodiscard]] std::string contestant_name(const Row& row);

/// Among `rows`, which have one input: "2", "=2" for a tie, "2?" where noise hides the order, and
/// "?" for a time that is in doubt.
[[nodiscard]] std::string rank_text(const Row& row, std::span<const Row> rows);

[[nodiscard]] std::string spread_text(const Row& row);
[[nodiscard]] std::string rate_text(const Row& row);
[[nodiscard]] std::string error_text(const Row& row);

/// Where `rows` have no speed-ups: the row's time over the shortest.
[[nodiscard]] std::string over_best_text(const Row& row, std::span<const Row> rows);

/// For a kernel of a program, its part of the time of all kernels on its device. `all` are the rows
/// of the whole comparison.
[[nodiscard]] std::string program_share_text(const Row& row, std::span<const Row> all);

}  // namespace crosslane::tool
