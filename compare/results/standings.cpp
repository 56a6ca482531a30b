#include "compare/results/standings.hpp"

#include <algorithm>
#include <cmath>

#include "compare/results/doubt.hpp"
#include "compare/results/statistics.hpp"

namespace crosslane::tool {

std::vector<std::span<const Row>> blocks_of(std::span<const Row> rows) {
  std::vector<std::span<const Row>> blocks;
  while (!rows.empty()) {
    const auto end = std::ranges::find_if(rows, [&](const Row& row) {
      return row.workload != rows[0].workload || row.varied != rows[0].varied;
    });
    blocks.emplace_back(rows.begin(), end);
    rows = {end, rows.end()};
  }
  return blocks;
}

double seconds_by(Clock clock, const Row& row) {
  return clock == Clock::kernel ? row.seconds.kernel : row.seconds.with_transfers();
}

double noise_by(Clock clock, const Row& row) {
  return noise_share(row.spread, row.samples) * row.seconds.kernel +
         (clock == Clock::kernel ? 0 : row.transfer_noise);
}

Gap gap_between(const Row& a, const Row& b, Clock clock) {
  if (doubt_about(a) || doubt_about(b)) return Gap::too_noisy;
  const double first = seconds_by(clock, a);
  const double second = seconds_by(clock, b);
  const double noise = (noise_by(clock, a) + noise_by(clock, b)) / 2;
  if (std::abs(first - second) > noise) return Gap::clear;
  return noise <= most_noise_in_a_tie * (first + second) / 2 ? Gap::tie : Gap::too_noisy;
}

void work_out_standings(std::span<Row> rows) {
  std::vector<Row*> right;
  for (Row& row : rows) {
    Standing& standing = row.standing;
    standing.speedup = standing.speedup_with_transfers = standing.ratio = std::nullopt;
    if (row.status == Status::ok && std::isfinite(row.verdict.bound) && !doubt_about(row)) {
      right.push_back(&row);
    } else {
      standing = {};
    }
  }
  std::ranges::stable_sort(right, {}, [](const Row* row) { return row->seconds.kernel; });
  // A row ties with the first of a rank, so that a chain of small gaps does not become one tie.
  std::size_t first_of_rank = 0;
  for (std::size_t place = 0; place < right.size(); ++place) {
    Row& row = *right[place];
    if (gap_between(row, *right[first_of_rank]) == Gap::clear) first_of_rank = place;
    row.standing.rank = static_cast<int>(first_of_rank) + 1;
    for (const Row* other : right) {
      if (other->peer == serial_peer) {
        row.standing.speedup = other->seconds.kernel / row.seconds.kernel;
        row.standing.speedup_with_transfers = other->seconds.kernel / row.seconds.with_transfers();
      } else if (other->peer.empty() && !row.peer.empty() && other->device == row.device) {
        row.standing.ratio = row.seconds.kernel / other->seconds.kernel;
      }
    }
  }
}

}  // namespace crosslane::tool
