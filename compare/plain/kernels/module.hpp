#pragma once

// What the tool and the plain kernels' module know of each other.

#include <crosslane/compare/workload.hpp>

namespace crosslane::plain {

struct KernelModule {
  const char* version;
  std::vector<compare::Workload> (*workloads)();
};

}  // namespace crosslane::plain

extern "C"
    [[gnu::visibility("default")]] const crosslane::plain::KernelModule crosslane_plain_kernels;
