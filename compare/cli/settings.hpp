#pragma once

#include <crosslane/device.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "compare/results/variation.hpp"
#include "workloads/framework/problem.hpp"

namespace crosslane::tool {

enum class Command : std::uint8_t {
  help,
  devices,
  list,
  run,
  compare,
  survey,
  tune,
  emit,
  diff,
  report,
  cache
};

/// By `Math`.
inline constexpr std::array<const char*, 3> math_names{"standard", "fast", "exact"};

constexpr const char* name_of(Math math) { return math_names[static_cast<std::size_t>(math)]; }

/// What the settings are at one point of `--sweep` and `--vary`.
struct Variant {
  Point point;
  /// Those of the point's options that only some workloads know.
  std::vector<std::string> options_of_workloads;
  workloads::Request request;
  workloads::Options::Values workload_options;
  DeviceOptions device_options;
};

/// The command line, parsed and checked.
struct Settings {
  Command command = Command::help;
  std::string help;
  /// As typed, to be passed on to child processes.
  std::vector<std::string> arguments;
  std::vector<const workloads::Workload*> workloads;
  /// In place of workloads: a program to observe, and its arguments.
  std::vector<std::string> program_words;
  /// The part of a request that is the same for all workloads.
  workloads::Request request;
  workloads::Options::Values workload_options;
  std::string backend;
  DeviceOptions device_options;
  /// Whether the user chose the math, which then overrides a program's.
  bool sets_math = false;
  /// Seconds for one row of a comparison, or for one run of a program.
  double time_limit = 10;
  /// The share of a time that `diff` takes for noise, at least.
  double tolerance = 0;
  /// For `compare` and `survey`, at least one.
  std::vector<Variant> variants;
  bool measure_ceilings = false;
  /// Where `compare` saves its rows and its page, if anywhere.
  std::string csv;
  std::string report;
  std::string target;
  std::string architecture;
  bool dumps_ir = false;
  /// A file for `run` and `report`, a folder for `emit`.
  std::string output;
  /// Where `run` draws its picture, if anywhere.
  std::string plot;
  /// Where the timeline goes, if anywhere.
  std::string trace;
  /// Another program's output, which `run` must match, and how closely if the user has said.
  std::string expected;
  std::optional<double> expect_within;
  bool json = false;
  /// Whether a table has every column, and not only those that fit the terminal.
  bool wide = false;
  bool peers = false;
  /// Whether the workloads are the plain kernels.
  bool plain = false;
  bool clear = false;
  /// Whether saved comparisons and pages hold the host's name and whole paths.
  bool full_names = false;

  [[nodiscard]] bool measures_rows() const {
    return command == Command::compare || command == Command::survey;
  }

  /// One of `workloads`.
  [[nodiscard]] const workloads::Workload& workload(const std::string& name) const {
    const auto found = std::ranges::find(workloads, name, &workloads::Workload::name);
    if (found == workloads.end()) throw UsageError("the command does not name " + name);
    return **found;
  }

  [[nodiscard]] workloads::Request request_for(const workloads::Workload& workload,
                                               workloads::Goal goal) const {
    workloads::Request result = request;
    result.goal = goal;
    result.math = device_options.math;
    result.options = workloads::Options(workload.options, workload_options);
    if (result.size.empty()) result.size = workload.size;
    if (command == Command::run) result.output = output;
    result.wants_plot = !plot.empty();
    return result;
  }

  void adopt(const Variant& variant) {
    request = variant.request;
    workload_options = variant.workload_options;
    device_options = variant.device_options;
  }

  [[nodiscard]] DeviceOptions device_options_for(const workloads::Facts& facts) const {
    DeviceOptions result = device_options;
    result.needs_double = facts.type == "f64";
    return result;
  }
};

}  // namespace crosslane::tool
