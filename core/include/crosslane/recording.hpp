#pragma once

#include <crosslane/queue.hpp>

#include <functional>

namespace crosslane {

namespace detail {
struct RecordingState;
}

/// Launches and copies that are checked and prepared once, and run many times:
///
///     const xl::Recording step(device.queue(), [&] {
///       device.launch(relax, n, next, cells);
///       device.launch(relax, n, cells, next);
///     });
///     step.replay(500);
///
/// It keeps its views and kernels alive, and its arguments and sizes stay as they were. Copies
/// refer to the same recording, and any thread may use it.
class Recording {
 public:
  /// Calls `work` once. What this thread gives `queue` meanwhile is recorded, and not run.
  Recording(const Queue& queue, const std::function<void()>& work);

  /// Gives the work to its queue, so many times.
  void replay(std::int64_t times = 1) const;

  /// Replays while the only element of `flag` is 0, and at most `most_times`. Waits for the end,
  /// and returns how often the work has run.
  std::int64_t replay_until(const View<int>& flag,
                            std::int64_t most_times) const;  // NOLINT(modernize-use-nodiscard)

 private:
  detail::Held<detail::RecordingState> state_;
};

}  // namespace crosslane
