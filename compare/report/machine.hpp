#pragma once

#include <crosslane/device_info.hpp>

#include <string>

namespace crosslane::tool {

/// Where a comparison ran.
struct Machine {
  std::string cpu;
  int cores = 0;
  std::int64_t memory_bytes = 0;
  std::string system;
  /// What built the serial rows.
  std::string compiler;
  std::string compiler_options;
  DeviceList devices;
};

[[nodiscard]] Machine describe_machine(DeviceList devices);

}  // namespace crosslane::tool
