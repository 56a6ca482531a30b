#include "core/runtime/selection.hpp"

#include "core/runtime/modules.hpp"
#include "core/support/environment.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane {
namespace {

bool suits(const DeviceInfo& info, const DeviceOptions& options) {
  return info.traits.has_double || !options.needs_double;
}

void add_devices(const runtime::Module& module, DeviceList& list) {
  try {
    std::ranges::move(module.loaded().devices(), std::back_inserter(list.devices));
  } catch (const DeviceError& error) {
    list.unavailable.push_back({module.name, error.what()});
  }
  std::ranges::stable_sort(list.devices, {}, runtime::standing_of);
}

DeviceInfo choose_automatically(const DeviceOptions& options) {
  DeviceList list;
  const auto find_best = [&] {
    return std::ranges::find_if(list.devices, [&](const DeviceInfo& info) {
      return !info.simulated && suits(info, options);
    });
  };
  for (const runtime::Module& module : runtime::backend_modules()) {
    add_devices(module, list);
    // Nothing later can beat a discrete GPU, so spare the other drivers' start-up.
    const auto best = find_best();
    if (best != list.devices.end() && best->kind == DeviceKind::gpu && !best->integrated) break;
  }
  if (find_best() != list.devices.end()) return *find_best();
  std::string message = options.needs_double ? "no device with double precision is available"
                                             : "no device is available";
  for (const UnavailableBackend& absent : list.unavailable)
    message += fmt::format("\n  {}: {}", absent.backend, absent.reason);
  throw UnavailableError(message);
}

bool is_selected(const DeviceInfo& info, std::string_view selector) {
  return selector.empty() || selector == std::to_string(info.index) ||
         selector == (info.kind == DeviceKind::gpu ? "gpu" : "cpu");
}

DeviceInfo choose_within(const runtime::Module& module, std::string_view selector,
                         const DeviceOptions& options) {
  DeviceList list;
  if (module.backend != nullptr) {
    if (const auto unlisted = module.backend->unlisted_device(selector)) return *unlisted;
  }
  const bool is_number = selector.find_first_not_of("0123456789") == std::string_view::npos;
  if (!is_number && selector != "gpu" && selector != "cpu") {
    throw UsageError(
        fmt::format("\"{}:{}\" names no device; after the colon comes a number, gpu or cpu",
                    module.name, selector));
  }
  add_devices(module, list);
  if (list.devices.empty()) {
    throw UnavailableError(fmt::format("the backend {} is unavailable: {}", module.name,
                                       list.unavailable.front().reason));
  }
  std::string present;
  for (const DeviceInfo& info : list.devices) {
    if (is_selected(info, selector) && suits(info, options)) return info;
    present += fmt::format("{}{} ({})", present.empty() ? "" : ", ", info.id, info.name);
  }
  throw UnavailableError(fmt::format(
      "there is no device {}{}{}{}; the backend has {}", module.name, selector.empty() ? "" : ":",
      selector, options.needs_double ? " with double precision" : "", present));
}

DeviceInfo choose(std::string_view name, const DeviceOptions& options) {
  if (name.empty()) name = support::environment_value("CROSSLANE_BACKEND");
  if (name.empty() || name == "auto") return choose_automatically(options);
  if (name.find('+') != std::string_view::npos) {
    throw UsageError(
        fmt::format("\"{}\" names several devices, and only a Team opens those", name));
  }
  const std::size_t colon = name.find(':');
  return choose_within(runtime::find_module(name.substr(0, colon)),
                       colon == std::string_view::npos ? "" : name.substr(colon + 1), options);
}

}  // namespace

DeviceList list_devices() {
  DeviceList list;
  for (const runtime::Module& module : runtime::backend_modules()) add_devices(module, list);
  return list;
}

std::unique_ptr<backend::Device> runtime::open_named(std::string_view name,
                                                     const DeviceOptions& options) {
  constexpr int most_threads = 4096;
  if (options.threads < 0 || options.threads > most_threads) {
    throw UsageError(fmt::format("a device cannot have {} threads; the limit is {}",
                                 options.threads, most_threads));
  }
  const DeviceInfo info = choose(name, options);
  return find_module(info.backend).loaded().open(info, options);
}

}  // namespace crosslane
