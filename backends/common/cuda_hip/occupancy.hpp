#pragma once

#include <crosslane/device.hpp>

#include <algorithm>

namespace crosslane::cuda_hip {

/// What limits the groups that one compute unit holds at a time.
struct ComputeUnit {
  int subgroup_width = 32;
  /// Each has its own registers and its own places for subgroups.
  int schedulers = 4;
  int subgroups_per_scheduler = 0;
  /// A scheduler's registers for each lane, and the step in which it gives them out.
  int registers = 0;
  int register_step = 8;
  /// A scheduler's; 0 where they never run out.
  int scalar_registers = 0;
  int groups = 0;
  /// Whether a group of one subgroup counts among those.
  bool counts_single_subgroups = true;
  int shared_bytes = 0;
  int shared_step = 0;
  /// What the system takes for each group.
  int reserved_shared_bytes = 0;
};

/// See `KernelResources::occupancy`.
inline double occupancy_of(const KernelResources& kernel, const ComputeUnit& unit) {
  const auto steps = [](int count, int step) { return (count + step - 1) / step; };
  // How many users of `needed` fit into `room`.
  const auto fitting = [&](int room, int needed, int step) {
    return room == 0 || needed == 0 ? INT32_MAX : room / (steps(needed, step) * step);
  };
  const int per_scheduler = std::min({unit.subgroups_per_scheduler,
                                      fitting(unit.registers, kernel.registers, unit.register_step),
                                      fitting(unit.scalar_registers, kernel.scalar_registers, 1)});
  const int per_group = steps(kernel.group_size, unit.subgroup_width);
  const int groups =
      std::min({unit.schedulers * per_scheduler / per_group,
                per_group > 1 || unit.counts_single_subgroups ? unit.groups : INT32_MAX,
                fitting(unit.shared_bytes, kernel.shared_bytes + unit.reserved_shared_bytes,
                        unit.shared_step)});
  return static_cast<double>(groups * per_group) / (unit.schedulers * unit.subgroups_per_scheduler);
}

}  // namespace crosslane::cuda_hip
