#pragma once

// Makes a program with the commands of the crosslane tool, for workloads of your own.
// Link crosslane::compare. See docs/reference/compare.md.

#include <crosslane/compare/random.hpp>
#include <crosslane/compare/setup.hpp>

namespace crosslane::detail {

struct CallerBuild {
  const char* compiler;
  bool is_optimised;
};

/// Each source file has its own, which tells how that file is compiled.
constexpr CallerBuild caller_build{
#ifdef __clang__
    __VERSION__,
#else
    "GNU " __VERSION__,
#endif
#ifdef __OPTIMIZE__
    true};
#else
    false};
#endif

}  // namespace crosslane::detail

namespace crosslane::compare {

/// All of the program; returns its exit code. It takes over the process's signals. Call it first in
/// `main`, since the program is started again for each device that is measured.
int main(int argc, char** argv, const std::vector<Workload>& workloads,
         detail::CallerBuild build = detail::caller_build);

}  // namespace crosslane::compare
