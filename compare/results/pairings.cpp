#include "compare/results/pairings.hpp"

#include <algorithm>
#include <cmath>

#include "compare/results/doubt.hpp"
#include "compare/results/saved.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool {
namespace {

bool is_rival(const Row& other, const Row& ours, const Machine& machine) {
  if (other.device == ours.device) return !other.peer.empty();
  const DeviceInfo* here = find_device(machine, ours.device);
  const DeviceInfo* there = find_device(machine, other.device);
  return other.peer.empty() && here && there && here->backend == "opencl" &&
         there->backend == "cuda" && here->name == there->name;
}

void add_ratio(const Row& ours, const Row& rival, std::vector<Pairing>& pairings) {
  auto pairing = std::ranges::find_if(pairings, [&](const Pairing& one) {
    return one.device == ours.device && one.rival_device == rival.device &&
           one.rival_peer == rival.peer && one.varied == ours.varied;
  });
  if (pairing == pairings.end()) {
    pairing = pairings.insert(pairing, {ours.device, rival.device, rival.peer, ours.varied});
  }
  const auto counts = [](const Row& row) {
    return row.status == Status::ok && row.seconds.kernel > 0 && !doubt_about(row);
  };
  Pairing::Ratio& ratio = pairing->ratios.emplace_back(Pairing::Ratio{ours.workload});
  if (counts(ours) && counts(rival)) ratio.value = rival.seconds.kernel / ours.seconds.kernel;
}

}  // namespace

double Pairing::mean() const {
  double logarithms = 0;
  int count = 0;
  for (const Ratio& ratio : ratios) {
    if (!ratio.value) continue;
    logarithms += std::log(std::min(*ratio.value, highest_counted_ratio));
    ++count;
  }
  return std::exp(logarithms / count);
}

const Pairing::Ratio& Pairing::worst() const {
  return *std::ranges::min_element(
      ratios, {}, [](const Ratio& ratio) { return ratio.value.value_or(HUGE_VAL); });
}

std::vector<Pairing> pairings_of(const Comparison& comparison) {
  std::vector<Pairing> pairings;
  for (const std::span<const Row> rows : blocks_of(comparison.rows)) {
    for (const Row& ours : rows) {
      if (!ours.peer.empty()) continue;
      for (const Row& other : rows) {
        if (is_rival(other, ours, comparison.machine)) add_ratio(ours, other, pairings);
      }
    }
  }
  std::erase_if(pairings, [](const Pairing& pairing) { return !pairing.worst().value; });
  return pairings;
}

}  // namespace crosslane::tool
