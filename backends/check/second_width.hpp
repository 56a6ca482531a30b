#pragma once

#include "backends/check/frame.hpp"
#include "backends/check/tracked_memory.hpp"

namespace crosslane::check {

/// A run of a kernel, as traced for another subgroup width, on copies of the buffers that it
/// writes.
class SecondRun {
 public:
  /// Takes the copies, so it comes before the first run.
  SecondRun(const backend::SecondTrace& trace, const backend::Dispatch& dispatch);

  /// Runs the kernel, and throws `FindingError` unless it leaves what the first run has left.
  void compare_with(const Frame& first);

 private:
  void compare_buffer(const Frame& first, std::size_t argument, double largest_exchanged) const;

  const backend::SecondTrace& trace_;
  std::vector<backend::BufferArgument> buffers_;
  std::vector<std::uint64_t> scalars_;
  /// Null for a buffer that is only read.
  std::vector<std::unique_ptr<TrackedMemory>> copies_;
};

}  // namespace crosslane::check
