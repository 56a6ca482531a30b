#pragma once

// What a device does, as the tracks of a trace and as ranges for a profiler.

#include "core/runtime/backend.hpp"
#include "core/runtime/excuse.hpp"
#include "core/runtime/pending_times.hpp"
#include "core/runtime/profiler.hpp"

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>

namespace crosslane::runtime {

class TraceFile;

struct Activity {
  const char* category;
  std::string name;
  /// The members of a JSON object.
  std::string details;
};

/// One device's part of the trace.
class Timeline {
 public:
  using Clock = std::chrono::steady_clock;

  /// Null if no trace is being written.
  static std::unique_ptr<Timeline> of(backend::Device& device);
  Timeline(TraceFile& file, backend::Device& device);

  /// Adds work of the host, from `start` until now, to the track of the device's compiler.
  void add_compiling(const Activity& activity, Clock::time_point start) const;

 private:
  friend class QueueTrack;

  [[nodiscard]] int new_track(const std::string& role) const;

  TraceFile& file_;
  std::string title_;
  int compiler_track_;
  std::atomic<int> queues_ = 0;
  /// Ties the device's clock to the host's.
  std::shared_ptr<backend::Event> origin_;
  double origin_seconds_ = 0;
};

/// Shows the host's work on a kernel, while it lives, in the trace and to a profiler.
class CompilerActivity {
 public:
  CompilerActivity(const Timeline* timeline, Activity activity)
      : timeline_(timeline), activity_(std::move(activity)), range_(activity_.name) {}
  ~CompilerActivity() {
    if (timeline_ != nullptr) timeline_->add_compiling(activity_, start_);
  }

  void describe(std::string details) { activity_.details = std::move(details); }

 private:
  const Timeline* timeline_;
  Activity activity_;
  ProfilerRange range_;
  Excuse excuse_;
  Timeline::Clock::time_point start_ = Timeline::Clock::now();
};

/// The work of one queue, by the device's clock. What is pending when the program exits is written
/// then.
class QueueTrack final : public PendingTimes {
 public:
  explicit QueueTrack(Timeline& timeline);
  ~QueueTrack();

  void add(Activity activity, std::unique_ptr<backend::Event> start,
           std::unique_ptr<backend::Event> end);

  void settle() override;

 private:
  struct Pending {
    Activity activity;
    std::unique_ptr<backend::Event> start, end;
  };

  void write_oldest(std::size_t count);

  /// Recursive, since the handler of a warning may exit.
  std::recursive_mutex mutex_;
  const Timeline& timeline_;
  int track_;
  std::deque<Pending> pending_;
  /// Times are summed from one event to the next, as a driver may give differences in `float`.
  std::shared_ptr<backend::Event> last_;
  double last_seconds_;
};

}  // namespace crosslane::runtime
