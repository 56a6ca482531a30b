#pragma once

#include "core/runtime/backend.hpp"

#include <tuple>

namespace crosslane::runtime {

/// Lower for a device that "auto" prefers, whatever its backend.
inline std::tuple<bool, bool, bool> standing_of(const DeviceInfo& info) {
  return {info.simulated, info.kind != DeviceKind::gpu, info.integrated};
}

/// Opens the device that `name` stands for, as `Device::open` describes.
std::unique_ptr<backend::Device> open_named(std::string_view name, const DeviceOptions& options);

}  // namespace crosslane::runtime
