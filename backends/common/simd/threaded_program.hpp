#pragma once

#include "core/runtime/host_device.hpp"

#include <functional>

namespace crosslane::simd {

struct Team {
  int threads = 1;
  /// Calls `work`, which throws nothing, on up to `threads` threads, and waits for them.
  std::function<void(int threads, const std::function<void()>& work)> run;
  /// Otherwise the calling thread does short launches by itself.
  bool takes_all = false;
};

/// A compiled kernel whose launches are shared among a team.
std::unique_ptr<runtime::HostProgram> load_threaded(const std::string& binary, Team team);

}  // namespace crosslane::simd
