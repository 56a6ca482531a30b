#pragma once

// Makes a program with the commands of the crosslane tool, for workloads of your own.
// Link crosslane::compare. See docs/reference/compare.md.

#include <crosslane/compare/random.hpp>
#include <crosslane/compare/setup.hpp>

namespace crosslane::compare {

/// All of the program; returns its exit code. It takes over the process's signals. Call it first in
/// `main`, since the program is started again for each device that is measured.
int main(int argc, char** argv, const std::vector<Workload>& workloads);

}  // namespace crosslane::compare
