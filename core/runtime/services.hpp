#pragma once

// What a backend may ask of the library.

#include "core/runtime/backend.hpp"

#include <functional>

namespace crosslane::runtime {

/// Opens the device that `name` stands for, as `Device::open` describes.
std::unique_ptr<backend::Device> open_named(std::string_view name, const DeviceOptions& options);

/// Starts a backend's driver. Throws `UnavailableError` if that fails or it has no device.
std::vector<DeviceInfo> devices_of(std::string_view backend);

/// The binary that the kernel cache holds under `key`, else that of `compile`, which it then holds.
std::string cached_binary(std::string_view key, const std::function<std::string()>& compile);

}  // namespace crosslane::runtime
