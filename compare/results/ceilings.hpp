#pragma once

#include <map>
#include <optional>
#include <string>

namespace crosslane::tool {

/// The most that a device was seen to do. Rates are bytes or operations a second.
struct Ceilings {
  std::optional<double> memory;
  std::optional<double> f32_operations;
  std::optional<double> f64_operations;
  /// What a kernel that does nothing takes, when it is timed as a row is.
  std::optional<double> launch_seconds;
  /// By the host's clock: a launch until it has ended, and each of many in a queue.
  std::optional<double> launch_and_wait_seconds;
  std::optional<double> queued_launch_seconds;
  std::optional<double> pageable_upload;
  std::optional<double> pageable_download;
  std::optional<double> pinned_upload;
  std::optional<double> pinned_download;
};

/// By the device's id.
using CeilingsByDevice = std::map<std::string, Ceilings>;

}  // namespace crosslane::tool
