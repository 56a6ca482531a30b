#pragma once

// Generated item kernels in the shapes of plain code: those for which the rewrites look.

#include <crosslane/device.hpp>

namespace rewrite_tests {

/// What a kernel has left in its buffers, and how it was rewritten.
struct Outcome {
  std::vector<double> numbers;
  std::vector<std::string> rewrites;
};

/// Runs the seed's kernel. It stays within its buffers, has no races, and rounds nothing.
Outcome run_shape(std::uint64_t seed, const crosslane::Device& device);

/// Kernels of some names take these in the place of the passes' own choices.
std::vector<crosslane::Tunable> forced_choices();

}  // namespace rewrite_tests
