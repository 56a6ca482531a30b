#pragma once

// Reads what `compare --json` wrote, in this release or an earlier one.

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// Of the rows, the tunables and the results are not read. A hash that is missing is zero.
struct SavedComparison : Comparison {
  std::string file;
  /// The release that wrote it.
  std::string version;
  std::vector<std::string> arguments;
  std::string math;
};

/// Both throw `UsageError` with the file, the place and the cause.
[[nodiscard]] SavedComparison parse_comparison(std::string_view json, const std::string& file);
[[nodiscard]] SavedComparison read_comparison(const std::string& path);

/// What tells a row's problem from the workload's others, as in "size 1024, f32, mask-size 3".
[[nodiscard]] std::string case_name(const Row& row);

/// Whether two rows of one case are known to differ in their input or in an option.
[[nodiscard]] bool inputs_differ(const Row& a, const Row& b);

/// Null for the host, and for a device that the machine does not list.
[[nodiscard]] const DeviceInfo* find_device(const Machine& machine, const std::string& id);

}  // namespace crosslane::tool
