#pragma once

#include "core/runtime/services.hpp"

#include <tuple>

namespace crosslane::runtime {

/// Lower for a device that "auto" prefers, whatever its backend.
inline std::tuple<bool, bool, bool> standing_of(const DeviceInfo& info) {
  return {info.simulated, info.kind != DeviceKind::gpu, info.integrated};
}

}  // namespace crosslane::runtime
