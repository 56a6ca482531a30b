#pragma once

#include <crosslane/device_info.hpp>

#include <string>

#include "compare/results/ceilings.hpp"

namespace crosslane::tool {

/// Where a comparison ran.
struct Machine {
  std::string host;
  std::string cpu;
  int cores = 0;
  std::int64_t memory_bytes = 0;
  std::string system;
  /// What built the serial rows.
  std::string compiler;
  std::string compiler_options;
  DeviceList devices;
  CeilingsByDevice ceilings;
};

}  // namespace crosslane::tool
