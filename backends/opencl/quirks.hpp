#pragma once

#include "backends/opencl/api.hpp"

namespace crosslane::opencl {

/// OpenCL C 1.2 orders accesses within a group only.
enum class DeviceFence : std::uint8_t { none, of_group, of_ptx, of_opencl_2, of_opencl_3 };

/// What is known of the native_ functions, whose accuracy OpenCL leaves open.
enum class Natives : std::uint8_t { unknown, rsqrt_is_an_estimate, accurate };

/// How a device's driver differs from others. The defaults rely on nothing but the standard.
struct Quirks {
  /// Its compiler takes inline PTX, and hands the result to ptxas.
  bool takes_ptx = false;
  Natives natives = Natives::unknown;
  bool needs_rejoin_marker = false;
  bool may_optimize = true;
  /// Whether it runs kernels and copies after the program's static objects have begun to go.
  bool lasts_to_the_end = false;
  DeviceFence device_fence = DeviceFence::of_opencl_2;

  /// The compiler's options, for a kernel with or without a fence for the whole device.
  [[nodiscard]] std::string options(bool has_device_fence = false) const;
};

/// Those of AMD's own driver.
inline constexpr Quirks amd_quirks{.natives = Natives::accurate};

Quirks quirks_of(cl_device_id device);

/// Why the device can build none of our kernels; empty if it can.
std::string unfitness_of(cl_device_id device);

}  // namespace crosslane::opencl
