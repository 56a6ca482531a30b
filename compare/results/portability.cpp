#include "compare/results/portability.hpp"

#include <algorithm>

#include "compare/results/doubt.hpp"
#include "compare/results/roofline.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool {
namespace {

std::optional<Portability> score_of(std::span<const Row> rows, const Machine& machine) {
  Portability result{.workload = rows[0].workload, .varied = rows[0].varied};
  double slowdowns = 0;
  bool has_peer = false;
  bool failed = false;
  for (const Row& ours : rows) {
    if (!ours.peer.empty() || !ran_on_its_device(ours, machine) || doubt_about(ours)) continue;
    std::optional<double> best_peer;
    for (const Row& row : rows) {
      if (row.device == ours.device && !row.peer.empty() && row.standing.rank &&
          ran_on_its_device(row, machine)) {
        best_peer = std::min(row.seconds.kernel, best_peer.value_or(row.seconds.kernel));
      }
    }
    // Without a peer, nothing says that a device's timeout is our kernels' fault.
    if (!best_peer && (ours.status == Status::ok || ours.status == Status::timeout)) continue;
    result.devices.push_back(ours.device);
    has_peer = has_peer || best_peer;
    failed = failed || ours.status != Status::ok;
    if (best_peer) slowdowns += std::max(1.0, ours.seconds.kernel / *best_peer);
  }
  if (!has_peer) return std::nullopt;
  result.score = failed ? 0 : static_cast<double>(result.devices.size()) / slowdowns;
  return result;
}

}  // namespace

std::vector<Portability> portability_of(const Comparison& comparison) {
  std::vector<Portability> scores;
  for (const std::span<const Row> rows : blocks_of(comparison.rows)) {
    const std::optional<Portability> score = score_of(rows, comparison.machine);
    if (!score) continue;
    if (!scores.empty() && scores.back().workload == score->workload) scores.pop_back();
    scores.push_back(*score);
  }
  return scores;
}

}  // namespace crosslane::tool
