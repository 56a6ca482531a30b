#pragma once

#include "backends/cuda/api.hpp"

#include <vector>

namespace crosslane::cuda {

/// Major and minor.
using Version = std::pair<int, int>;

/// One of the versions of NVRTC that are installed.
struct Nvrtc {
  NvrtcFunctions api;
  Version version;
  /// In rising order; 90 for 9.0.
  std::vector<int> capabilities;

  /// Such as "NVRTC 13.0".
  [[nodiscard]] std::string name() const;
};

/// A compiler, and an architecture that it knows, such as "sm_90" or for PTX "compute_90".
struct Toolchain {
  Nvrtc nvrtc;
  std::string architecture;
};

/// The first NVRTC that compiles for a card of this capability what this driver loads. Else it
/// throws `UnavailableError`, with what is wrong with each.
Toolchain toolchain_for(int capability, Version driver);

/// The first NVRTC that knows `architecture`. Throws `UsageError` if none does, and
/// `UnavailableError` if there is none.
Toolchain toolchain_for(std::string_view architecture);

}  // namespace crosslane::cuda
