#pragma once

#include "backends/common/cuda_hip/occupancy.hpp"

namespace crosslane::amd {

/// A kind of AMD GPU, which may be newer than any that we know.
struct Architecture {
  /// Such as "gfx90a", or with features "gfx90a:sramecc+:xnack-".
  std::string name;
  int wave_width = 64;
  /// The most for one group.
  int shared_bytes = 64 * 1024;
  std::optional<cuda_hip::ComputeUnit> unit;

  /// Throws `UsageError` unless `name` has the form of one.
  static Architecture named(std::string_view name);

  /// One that every compiler of ROCm 5 to 7 knows.
  static Architecture well_known() { return named("gfx90a"); }

  /// Throws the `UnavailableError` for a `compiler` that knows only other architectures.
  [[noreturn]] void refuse_old(std::string_view compiler) const;
};

/// Whether `name`, such as "gfx90c:xnack-", is that of the graphics within a Ryzen. ROCm's own flag
/// for that is never set in version 5, and later takes in the MI300A too.
bool is_integrated(std::string_view name);

}  // namespace crosslane::amd
