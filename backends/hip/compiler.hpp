#pragma once

#include "backends/common/amd/architecture.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::hip {

/// A hiprtc that the helper program can load.
struct HiprtcLibrary {
  std::string file;
  /// Such as "hiprtc 6.2.60200".
  std::string name;
};

/// Looks in `folder` first, unless that is empty. Throws `UnavailableError`.
HiprtcLibrary find_hiprtc(const std::string& folder);

/// What all GPUs of one architecture share. Without a library, its compiler only prints.
backend::Target make_target(const amd::Architecture& architecture, const HiprtcLibrary& hiprtc);

}  // namespace crosslane::hip
