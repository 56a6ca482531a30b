#include "compare/measure/device_search.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <algorithm>

#include "compare/measure/teamwork.hpp"
#include "compare/results/split_list.hpp"

namespace crosslane::tool {
namespace {

DeviceList named_devices(const std::string& names, const DeviceOptions& options) {
  DeviceList list;
  for (const std::string& name : split_list(names)) {
    if (name.empty()) throw UsageError("--backend has an empty name in its list");
    const DeviceInfo info = names_team(name) ? describe_team(Team::open(name, options, {}))
                                             : Device::open(name, options).info();
    if (std::ranges::count(list.devices, info.id, &DeviceInfo::id) == 0) {
      list.devices.push_back(info);
    }
  }
  return list;
}

DeviceList devices_of_backend(const std::string& backend, const DeviceOptions& options) {
  DeviceList list;
  try {
    const DeviceInfo best = Device::open(backend, options).info();
    if (best.simulated) return {{best}};
    for (int index = 0;; ++index) {
      list.devices.push_back(Device::open(fmt::format("{}:{}", backend, index), options).info());
    }
  } catch (const DeviceError& error) {
    if (list.devices.empty()) list.unavailable.push_back({backend, error.what()});
  }
  return list;
}

DeviceList all_devices(const DeviceOptions& options) {
  DeviceList list = list_devices();
  if (options.threads == 0) return list;
  // A device that is opened with a number of threads describes itself differently.
  for (DeviceInfo& info : list.devices) {
    if (info.kind == DeviceKind::cpu) info = Device::open(info.id, options).info();
  }
  return list;
}

/// Most desktops have one, and its rows would take longer than all the others together.
bool is_software_vulkan(const DeviceInfo& info) {
  return info.backend == "vulkan" && info.kind == DeviceKind::cpu;
}

}  // namespace

DeviceOptions with_most_threads(const Settings& settings) {
  DeviceOptions options{.threads = settings.device_options.threads};
  for (const Variant& variant : settings.variants) {
    options.threads = std::max(options.threads, variant.device_options.threads);
  }
  return options;
}

DeviceList search_devices(const Settings& settings, const std::string& only) {
  const DeviceOptions options = with_most_threads(settings);
  if (!settings.backend.empty()) {
    return named_devices(only.empty() ? settings.backend : only, options);
  }
  DeviceList list = only.empty() ? all_devices(options) : devices_of_backend(only, options);
  if (settings.measures_rows()) {
    std::erase_if(list.devices, [](const DeviceInfo& info) { return info.simulated; });
    std::erase_if(list.devices, is_software_vulkan);
  }
  return list;
}

}  // namespace crosslane::tool
