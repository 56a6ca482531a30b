#pragma once

#include "core/runtime/backend.hpp"

namespace crosslane::runtime {

/// Opens the device that `name` stands for, as `Device::open` describes.
std::unique_ptr<backend::Device> open_named(std::string_view name, const DeviceOptions& options);

}  // namespace crosslane::runtime
