#include "compare/results/standings.hpp"

#include <algorithm>
#include <cmath>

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

bool is_tie(const Row& a, const Row& b, Clock clock) {
  const auto noise = [&](const Row& row) {
    return noise_share(row.spread, row.samples) * row.seconds.kernel +
           (clock == Clock::kernel ? 0 : row.transfer_noise);
  };
  return std::abs(seconds_by(clock, a) - seconds_by(clock, b)) <= (noise(a) + noise(b)) / 2;
}

void work_out_standings(std::span<Row> rows) {
  std::vector<Row*> right;
  for (Row& row : rows) {
    if (row.status == Status::ok && std::isfinite(row.verdict.bound)) right.push_back(&row);
  }
  std::ranges::stable_sort(right, {}, [](const Row* row) { return row->seconds.kernel; });
  // A row ties with the first of a rank, so that a chain of small gaps does not become one tie.
  std::size_t first_of_rank = 0;
  for (std::size_t place = 0; place < right.size(); ++place) {
    Row& row = *right[place];
    if (!is_tie(row, *right[first_of_rank])) first_of_rank = place;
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
