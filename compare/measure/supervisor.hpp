#pragma once

// Child processes do all that touches a driver, so that none is ever loaded into this one. After
// an interruption each function returns at once, with what it has.

#include "compare/measure/worker.hpp"
#include "compare/results/ceilings.hpp"
#include "compare/results/row.hpp"

namespace crosslane::tool {

struct FoundDevices {
  DeviceList list;
  /// The device, status and reason of a row for each backend whose driver crashed or hung. These
  /// backends are among the list's unavailable ones too.
  std::vector<Row> broken;
};

/// The devices that the settings name, else all; for `compare`, all real ones.
[[nodiscard]] FoundDevices find_devices(const Settings& settings);

/// Nothing for a simulated device; nothing, and a warning, if the measurement fails.
[[nodiscard]] std::optional<Ceilings> find_ceilings(const DeviceInfo& info,
                                                    const Settings& settings);

/// Measures the rows of one input.
class Supervisor {
 public:
  explicit Supervisor(const Settings& settings) : settings_(settings) {}

  /// A row for each of the task's peers, in their order. A crash or a hang costs the row that
  /// caused it and no other. A row whose input was never loaded has no facts. Throws `UsageError`
  /// if the input is refused.
  [[nodiscard]] std::vector<Row> measure(const Task& task);

 private:
  [[nodiscard]] std::vector<Row> run_worker(const Task& task);

  const Settings& settings_;
  /// How long the first worker took to load the input, which tells when a later one hangs.
  std::optional<double> load_seconds_;
};

}  // namespace crosslane::tool
