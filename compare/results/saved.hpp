#pragma once

// Reads what `compare --json` wrote, in this release or an earlier one.

#include <map>

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// What a command says of a workload's input, besides its size and type.
struct StatedInput {
  /// Without their folders.
  std::vector<std::string> files;
  /// Those that decide the input, and are not at their defaults.
  std::map<std::string, std::string> options;

  bool operator==(const StatedInput&) const = default;
};

/// Of the rows, the tunables and the results are not read. A hash that is missing is zero.
struct SavedComparison : Comparison {
  std::string file;
  /// The release that wrote it.
  std::string version;
  std::vector<std::string> arguments;
  std::string math;
  /// Only hashes of one kind compare. The first release names none.
  std::string hash_kind;
  /// Whether it is of the plain kernels.
  bool has_pairings = false;
  /// Workloads whose saved verdicts were left out, since they rested on a time that is in doubt.
  std::vector<std::string> misjudged;
  /// By workload. The readers below leave it empty, as they know no options.
  std::map<std::string, StatedInput> stated_inputs;
};

/// Both throw `UsageError` with the file, the place and the cause.
[[nodiscard]] SavedComparison parse_comparison(std::string_view json, const std::string& file);
[[nodiscard]] SavedComparison read_comparison(const std::string& path);

/// What tells a row's problem from the workload's others, as in "size 1024, f32, mask-size 3".
/// Empty for a program and its kernels.
[[nodiscard]] std::string case_name(const Row& row);

/// " at size 1024", or nothing for an empty name.
[[nodiscard]] inline std::string at_case(const std::string& name) {
  return name.empty() ? name : " at " + name;
}

/// Whether two rows of one case are known to differ in their input or in an option: by their hashes
/// or, where those are of two kinds, by their runs' commands.
[[nodiscard]] bool inputs_differ(const SavedComparison& run_a, const Row& a,
                                 const SavedComparison& run_b, const Row& b);

/// Null for the host, and for a device that the machine does not list.
[[nodiscard]] const DeviceInfo* find_device(const Machine& machine, const std::string& id);

}  // namespace crosslane::tool
