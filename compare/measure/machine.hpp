#pragma once

#include "compare/results/machine.hpp"

namespace crosslane::tool {

/// How the serial rows were compiled.
struct SerialBuild {
  std::string compiler;
  std::string options;
  bool is_optimised = false;
};

/// That of the tool, until a user's program puts its own in its place.
[[nodiscard]] SerialBuild& serial_build();

[[nodiscard]] Machine describe_machine(DeviceList devices);

/// The present time, as `Comparison::date` has it.
[[nodiscard]] std::string date_now();

}  // namespace crosslane::tool
