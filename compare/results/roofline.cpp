#include "compare/results/roofline.hpp"

#include <algorithm>

#include "compare/results/saved.hpp"

namespace crosslane::tool {
namespace {

const char* explain_excess(const Row& row, const DeviceInfo& info) {
  if (row.standing.bound_by == Bound::memory) {
    return row.facts.cost.bytes < 4.0 * static_cast<double>(info.cache_bytes)
               ? "above the ceiling: much of the output is still in the cache when the step ends"
               : "above the ceiling: the probe had another mix of reads and writes, or other load "
                 "on the machine";
  }
  return row.facts.type.starts_with('f')
             ? "above the ceiling: the code does fewer operations than are counted, or the probe "
               "had other load on the machine"
             : "above the ceiling, which is that of f32: narrow integers fill more lanes";
}

}  // namespace

bool ran_on_its_device(const Row& row, const Machine& machine) {
  const DeviceInfo* info = find_device(machine, row.device);
  return info != nullptr &&
         (row.peer.empty() || info->kind == DeviceKind::cpu || row.seconds.transfers() > 0);
}

void hold_against_ceilings(Row& row, const Machine& machine) {
  const auto found = machine.ceilings.find(row.device);
  if (!row.standing.rank || found == machine.ceilings.end() || !ran_on_its_device(row, machine)) {
    return;
  }
  const Ceilings& ceilings = found->second;
  const std::optional<double> operations =
      row.facts.type == "f64" ? ceilings.f64_operations : ceilings.f32_operations;
  if (!ceilings.memory || !operations || row.seconds.kernel <= 0) return;

  const double for_memory = row.facts.cost.bytes / *ceilings.memory;
  const double for_arithmetic = row.facts.cost.operations / *operations;
  const double for_work = std::max(for_memory, for_arithmetic);
  Standing& standing = row.standing;
  standing.ceiling_share = for_work / row.seconds.kernel;
  standing.bound_by = for_memory >= for_arithmetic ? Bound::memory : Bound::arithmetic;
  if (*standing.ceiling_share > 1) {
    row.notes.emplace_back(explain_excess(row, *find_device(machine, row.device)));
  }
  // Little work alone does not put the blame on launches: they must explain much of the time.
  const double for_launches = ceilings.launch_seconds.value_or(0) * std::max(row.step_kernels, 1);
  if (*standing.ceiling_share < 0.5 && for_launches > std::max(for_work, row.seconds.kernel / 4)) {
    standing.bound_by = Bound::launches;
  }
  // On a CPU, a "transfer" is a call that copies nothing.
  const bool copies = !find_device(machine, row.device)->shares_host_memory;
  standing.bound_with_transfers =
      copies && row.seconds.transfers() > row.seconds.kernel ? Bound::transfers : standing.bound_by;
}

}  // namespace crosslane::tool
