#pragma once

#include <crosslane/tuner.hpp>

#include "compare/results/row.hpp"

namespace crosslane::tool {

constexpr const char* name_of(TuneTrial::Status status) {
  constexpr std::array names{"timed", "invalid", "wrong", "failed"};
  return names[static_cast<std::size_t>(status)];
}

/// One workload, tuned on one device.
struct Tuning {
  std::string workload;
  workloads::Facts facts;
  /// As the user named it, until it has been opened.
  std::string device;
  TuneResult result;
  /// Unless it is 0, the search came to no end, for this reason.
  int exit_code = 0;
  std::string reason;
};

}  // namespace crosslane::tool
