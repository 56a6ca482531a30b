#pragma once

#include <crosslane/work_counts.hpp>

#include <optional>
#include <string>
#include <vector>

#include "compare/results/variation.hpp"
#include "workloads/framework/problem.hpp"

namespace crosslane::tool {

/// The device and the peer of the row that speed-ups are counted from.
inline constexpr const char* host_device = "host";
inline constexpr const char* serial_peer = "serial";

enum class Status : std::uint8_t { ok, wrong, failed, timeout, unavailable };

constexpr const char* name_of(Status status) {
  constexpr std::array names{"ok", "wrong", "failed", "timeout", "unavailable"};
  return names[static_cast<std::size_t>(status)];
}

/// The limit that a row is nearest to.
enum class Bound : std::uint8_t { memory, arithmetic, launches, transfers };

constexpr const char* name_of(Bound bound) {
  constexpr std::array names{"memory", "arithmetic", "launches", "transfers"};
  return names[static_cast<std::size_t>(bound)];
}

/// One of the kernels behind a row.
struct KernelReport {
  std::string name;
  /// Empty if an earlier row has the same.
  std::string source;
  std::optional<KernelResources> resources;
};

struct Seconds {
  double compile = 0;
  double upload = 0;
  double kernel = 0;
  double download = 0;

  [[nodiscard]] double transfers() const { return upload + download; }
  [[nodiscard]] double with_transfers() const { return kernel + transfers(); }
  [[nodiscard]] double total() const { return compile + with_transfers(); }
};

/// Where a right row stands among the others of its workload.
struct Standing {
  /// From 1. Rows whose gap lies inside the noise share a rank.
  std::optional<int> rank;
  std::optional<double> speedup;
  std::optional<double> speedup_with_transfers;
  /// A peer's time over that of our kernels on the same device.
  std::optional<double> ratio;
  /// The least time that the device's ceilings allow, over the kernel's time.
  std::optional<double> ceiling_share;
  std::optional<Bound> bound_by;
  /// `transfers` where they take longer than the kernel, else `bound_by`.
  std::optional<Bound> bound_with_transfers;
};

/// One workload on one device, by our kernels or by a peer.
struct Row {
  std::string workload;
  workloads::Facts facts;
  std::uint64_t input_hash = 0;
  std::string device;
  /// Empty for our kernels.
  std::string peer;
  /// Only in a survey; see survey.hpp.
  std::string model;
  Status status = Status::ok;
  /// Why the status is not `ok`.
  std::string reason;
  bool out_of_memory = false;
  /// What a reader must know to compare this row with others.
  std::vector<std::string> notes;
  Point varied;
  /// The source files that hold the kernels of the step.
  std::vector<std::string> kernel_files;
  std::optional<int> lines_of_code;
  /// Only of a program: the launches of one run, and its time from start to exit.
  std::optional<std::int64_t> launches;
  std::optional<double> wall_seconds;
  /// Whether `verdict` means nothing, as there was nothing to hold this row against.
  bool is_unchecked = false;

  /// Zero where nothing was measured; the members below are then meaningless.
  int samples = 0;
  compare::Verdict verdict;
  std::uint64_t output_hash = 0;
  Seconds seconds;
  /// The interquartile range of the kernel's times, over their median.
  double spread = 0;
  /// By how many seconds the time of the transfers is in doubt.
  double transfer_noise = 0;
  std::vector<Tunable> tunables;
  std::vector<KernelReport> kernels;
  /// How many of them only the step uses: the fewest launches that it can have.
  int step_kernels = 0;
  /// What one step of a survey's model gives the device.
  std::optional<WorkCounts> step_work;
  /// Of a solver that ended within the time limit.
  std::optional<double> solution_seconds;
  workloads::Result result;
  Standing standing;

  [[nodiscard]] double rate() const { return facts.cost.amount / seconds.kernel; }
};

}  // namespace crosslane::tool
