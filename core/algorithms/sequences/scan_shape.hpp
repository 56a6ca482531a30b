#pragma once

#include <cstdint>

namespace crosslane::detail {

/// How a scan divides its work. All its kernels and the host agree on it.
struct ScanShape {
  /// The function of the scan's shared tunables.
  static ScanShape choose(int element_bytes);

  /// Names the tunables to the kernel that is being traced, so that it lists them.
  void declare_tunables() const;

  [[nodiscard]] int step() const { return group_size * run * loads; }
  [[nodiscard]] std::int64_t tile() const { return std::int64_t{step()} * steps; }

  int group_size = 1;
  /// In a step, an item makes `loads` accesses of `run` consecutive positions.
  int run = 1;
  int loads = 1;
  int steps = 1;
  /// 1 for one pass in which groups wait for earlier ones, 0 for several passes.
  int look_back = 0;
};

}  // namespace crosslane::detail
