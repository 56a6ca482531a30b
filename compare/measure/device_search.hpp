#pragma once

#include "compare/cli/settings.hpp"

namespace crosslane::tool {

/// Starts drivers in this process and describes the devices that the settings name, else all; for
/// `compare`, all real ones. Given a name, it starts only that backend's driver.
[[nodiscard]] DeviceList search_devices(const Settings& settings, const std::string& only);

/// The options with which a device stands for all the variants of a comparison.
[[nodiscard]] DeviceOptions with_most_threads(const Settings& settings);

}  // namespace crosslane::tool
