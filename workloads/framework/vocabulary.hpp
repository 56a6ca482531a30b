#pragma once

// What a shipped workload is written with: the headers that users have.

#include <crosslane/compare/random.hpp>
#include <crosslane/compare/setup.hpp>

namespace crosslane::workloads {

using namespace compare;

}  // namespace crosslane::workloads
