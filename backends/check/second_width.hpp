#pragma once

#include "backends/check/frame.hpp"
#include "backends/check/tracked_memory.hpp"
#include "core/compiler/trace/trace.hpp"

namespace crosslane::check {

/// A kernel as traced for another subgroup width.
struct SecondTrace {
  /// Null if it has more to say than the first, for whose messages alone a launch makes room.
  static std::shared_ptr<const SecondTrace> make(const trace::TracedKernel& first,
                                                 const backend::Tracer& tracer,
                                                 const Traits& traits);

  ir::Function function;
  int subgroup_width = 0;
  /// The launch's own buffers, without the one for messages.
  std::size_t buffer_count = 0;
};

/// A run of that, on copies of the buffers that it writes.
class SecondRun {
 public:
  /// Takes the copies, so it comes before the first run.
  SecondRun(const SecondTrace& trace, const backend::Dispatch& dispatch);

  /// Runs the kernel, and throws `FindingError` unless it leaves what the first run has left.
  void compare_with(const Frame& first);

 private:
  void compare_buffer(const Frame& first, std::size_t argument, double largest_exchanged) const;

  const SecondTrace& trace_;
  std::vector<backend::BufferArgument> buffers_;
  std::vector<std::uint64_t> scalars_;
  /// Null for a buffer that is only read.
  std::vector<std::unique_ptr<TrackedMemory>> copies_;
};

}  // namespace crosslane::check
