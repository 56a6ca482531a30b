#include "core/runtime/timeline.hpp"

#include "core/runtime/trace_file.hpp"
#include "core/support/warning.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace crosslane::runtime {
namespace {

// All processes of a machine count from the same moment.
double host_seconds(Timeline::Clock::time_point time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

std::string trace_event(const Activity& activity, int process, int track, double start,
                        double seconds) {
  return fmt::format(
      R"(,{}{{"ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{{}}}}})",
      '\n', activity.category, json_string(activity.name), process, track, start * 1e6,
      seconds * 1e6, activity.details);
}

}  // namespace

std::unique_ptr<Timeline> Timeline::of(backend::Device& device) {
  TraceFile* const file = TraceFile::get();
  return file != nullptr ? std::make_unique<Timeline>(*file, device) : nullptr;
}

Timeline::Timeline(TraceFile& file, backend::Device& device)
    : file_(file), title_(device.description().info.id), compiler_track_(new_track("compiler")) {
  // A queue of the program's may be busy. The first event pays for the driver's setup.
  const std::unique_ptr<backend::Queue> idle = device.new_queue();
  idle->record()->wait();
  origin_ = idle->record();
  origin_->wait();
  origin_seconds_ = host_seconds(Clock::now());
  PendingTimes::settle_all_at_exit();
}

int Timeline::new_track(const std::string& role) const {
  static std::atomic<int> tracks = 0;
  const int track = ++tracks;
  file_.append(
      fmt::format(R"(,{}{{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}}}})",
                  '\n', getpid(), track, json_string(title_ + ' ' + role)));
  return track;
}

void Timeline::add_compiling(const Activity& activity, Clock::time_point start) const {
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  file_.append(trace_event(activity, getpid(), compiler_track_, host_seconds(start), seconds));
}

QueueTrack::QueueTrack(Timeline& timeline)
    : timeline_(timeline),
      track_(timeline.new_track(fmt::format("queue {}", timeline.queues_++))),
      last_(timeline.origin_),
      last_seconds_(timeline.origin_seconds_) {
  enlist();
}

QueueTrack::~QueueTrack() {
  settle();
  withdraw();
}

void QueueTrack::add(Activity activity, std::unique_ptr<backend::Event> start,
                     std::unique_ptr<backend::Event> end) {
  const std::scoped_lock lock(mutex_);
  if (!last_) return;
  pending_.push_back({std::move(activity), std::move(start), std::move(end)});
  // The newer half keeps the device busy while the host waits for the older.
  constexpr std::size_t most_pending = 512;
  if (pending_.size() == most_pending) write_oldest(most_pending / 2);
  if (is_exiting()) write_oldest(pending_.size());
}

void QueueTrack::settle() {
  const std::scoped_lock lock(mutex_);
  write_oldest(pending_.size());
}

void QueueTrack::write_oldest(std::size_t count) {
  if (count == 0) return;
  const int process = getpid();
  std::string events;
  try {
    pending_[count - 1].end->wait();
    for (; count > 0; --count) {
      Pending& work = pending_.front();
      const double start = last_seconds_ + work.start->seconds_since(*last_);
      const double seconds = work.end->seconds_since(*work.start);
      events += trace_event(work.activity, process, track_, start, seconds);
      last_ = std::move(work.end);
      last_seconds_ = start + seconds;
      pending_.pop_front();
    }
  } catch (const Error& error) {
    support::warn(
        fmt::format("the trace of a queue of {} ends here: {}", timeline_.title_, error.what()));
    pending_.clear();
    last_.reset();
  }
  timeline_.file_.append(events);
}

}  // namespace crosslane::runtime
