#include "compare/report/text/row_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compare/report/text/text.hpp"
#include "compare/results/doubt.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool {

std::string subject_name(const Row& row) {
  return sums_up_program(row) ? "the whole program" : row.workload;
}

std::string contestant_name(const Row& row) {
  if (row.peer == serial_peer) return row.peer;
  return row.peer.empty() ? row.device : row.device + " peer " + row.peer;
}

std::string rank_text(const Row& row, std::span<const Row> rows) {
  const std::optional<int> rank = row.standing.rank;
  if (!rank) return doubt_about(row) ? "?" : "";
  const char* before = "";
  for (const Row& other : rows) {
    if (&other == &row || other.standing.rank != rank) continue;
    if (gap_between(row, other) == Gap::too_noisy) return fmt::format("{}?", *rank);
    before = "=";
  }
  return fmt::format("{}{}", before, *rank);
}

std::string spread_text(const Row& row) {
  if (row.samples < 2 && row.spread == 0) return "";
  return fmt::format("{:.{}f}%", 100 * row.spread, row.spread < 1 ? 1 : 0);
}

std::string rate_text(const Row& row) {
  return row.facts.cost.amount > 0 ? format_figure(row.rate()) : "";
}

std::string error_text(const Row& row) {
  return row.is_unchecked ? "" : fmt::format("{:.2g}", row.verdict.error);
}

std::string over_best_text(const Row& row, std::span<const Row> rows) {
  double best = row.seconds.kernel;
  int ranked = 0;
  for (const Row& other : rows) {
    if (other.standing.speedup) return "";
    if (!other.standing.rank) continue;
    best = std::min(best, other.seconds.kernel);
    ++ranked;
  }
  return row.standing.rank && ranked > 1 && best > 0 ? format_figure(row.seconds.kernel / best)
                                                     : "";
}

std::string program_share_text(const Row& row, std::span<const Row> all) {
  const auto whole = std::ranges::find_if(all, [&](const Row& other) {
    return sums_up_program(other) && other.device == row.device && other.varied == row.varied;
  });
  if (sums_up_program(row) || whole == all.end() || !(whole->seconds.kernel > 0)) return "";
  // Beyond that, the row is no part of the sum, as when the program uses a second device.
  const double share = row.seconds.kernel / whole->seconds.kernel;
  return share < 1.05 ? fmt::format("{:.0f}%", 100 * std::min(share, 1.0)) : "";
}

}  // namespace crosslane::tool
