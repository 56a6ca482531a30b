#pragma once

#include <span>
#include <string>
#include <vector>

#include "compare/cli/settings.hpp"

namespace crosslane::tool {

enum class Job : std::uint8_t {
  rows,
  /// Looks for the devices; those of `device` alone, unless that is empty.
  devices,
  ceilings,
};

/// What a child process is to do.
struct Task {
  std::string workload;
  std::string device;
  /// The peer of each row; an empty name stands for our kernels.
  std::vector<std::string> peers;
  /// One of `Settings::variants`.
  std::size_t variant = 0;
  Job job = Job::rows;
};

[[nodiscard]] std::vector<std::string> worker_arguments(const Task& task, const Settings& settings);

[[nodiscard]] bool is_worker_call(const std::vector<std::string>& arguments);

/// Does the task and sends its rows. After a row has failed the device may be broken, so the worker
/// then leaves at once, and the remaining rows are for another.
int serve_as_worker(const std::vector<std::string>& arguments,
                    std::span<const workloads::Workload> catalogue);

}  // namespace crosslane::tool
