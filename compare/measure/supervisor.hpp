#pragma once

#include "compare/measure/worker.hpp"
#include "compare/row.hpp"

namespace crosslane::tool {

/// The devices that the settings name, else every real one. A child process looks for them, so
/// that no driver is ever loaded into this one.
[[nodiscard]] DeviceList find_devices(const Settings& settings);

/// Has child processes do the task, and returns a row for each of its peers, in their order. A
/// crash or a hang costs the row that caused it and no other. Throws if the input is refused.
[[nodiscard]] std::vector<Row> supervise(const Task& task, const Settings& settings);

}  // namespace crosslane::tool
