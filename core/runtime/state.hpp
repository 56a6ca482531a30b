#pragma once

// What the public handles point to. Each state keeps its device alive.

#include "core/runtime/kernel_store.hpp"
#include "core/runtime/memory_pool.hpp"
#include "core/runtime/modules.hpp"
#include "core/runtime/observer.hpp"
#include "core/runtime/selector.hpp"
#include "core/runtime/staging.hpp"
#include "core/runtime/views.hpp"

namespace crosslane::detail {

/// A backend's queue, which takes one call at a time.
class GuardedQueue {
 public:
  GuardedQueue(std::unique_ptr<backend::Queue> queue, runtime::Timeline* timeline)
      : queue_(std::move(queue)) {
    if (timeline != nullptr) track_.emplace(*timeline);
    is_watched_ = track_ || runtime::profiler_listens();
  }

  /// Before the queue's first work. `device` may be null.
  void observe(runtime::DeviceObserver* device) {
    if (device == nullptr) return;
    observer_ = device->observer_of(*queue_);
    is_watched_ = true;
  }

  template <class Use>
  auto use(Use function) {
    const std::scoped_lock lock(mutex_);
    if (observer_) observer_->marked();
    return function(*queue_);
  }

  /// Like `use`, for work that a trace or a profiler shows. Only they make it call `describe`.
  template <class Describe, class Use>
  void enqueue(const runtime::Work& work, Describe describe, Use function) {
    const std::scoped_lock lock(mutex_);
    is_busy_.store(true, std::memory_order_relaxed);
    if (!is_watched_) return function(*queue_);
    if (observer_) return observer_->watch(work, [&] { function(*queue_); });
    runtime::Activity activity = describe();
    const runtime::ProfilerRange range(activity.name);
    if (!track_) return function(*queue_);
    std::unique_ptr<backend::Event> start = queue_->record();
    function(*queue_);
    track_->add(std::move(activity), std::move(start), queue_->record());
  }

  void finish() {
    const std::scoped_lock lock(mutex_);
    if (queue_) queue_->finish();
    is_busy_ = false;
    if (track_) track_->settle();
    if (observer_) observer_->finished();
  }

  /// Lets the work finish and gives the backend's queue up. Only `finish` may follow.
  void close() {
    const std::scoped_lock lock(mutex_);
    track_.reset();
    observer_.reset();
    queue_.reset();
    is_busy_ = false;
  }

  /// Whether it has had launches or copies since it was last finished.
  [[nodiscard]] bool is_busy() const { return is_busy_; }
  /// Whether something wants to see each launch and copy.
  [[nodiscard]] bool is_watched() const { return is_watched_; }

  /// Makes the later work of all the `others` wait for what this one has been given.
  void precede(std::span<const std::shared_ptr<GuardedQueue>> others) {
    std::unique_lock own(mutex_);
    if (!is_busy_) return;
    const std::unique_ptr<backend::Event> end = queue_->record();
    own.unlock();
    for (const auto& other : others) {
      const std::scoped_lock lock(other->mutex_);
      if (other.get() != this && other->queue_) other->queue_->wait(*end);
    }
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<backend::Queue> queue_;
  std::optional<runtime::QueueTrack> track_;
  bool is_watched_ = false;
  std::atomic<bool> is_busy_ = false;
  std::unique_ptr<runtime::QueueObserver> observer_;
};

struct DeviceState {
  static std::shared_ptr<DeviceState> open(std::unique_ptr<backend::Device> opened,
                                           const DeviceOptions& given,
                                           runtime::KernelStore::Goal goal,
                                           std::unique_ptr<backend::Queue> main = nullptr);

  DeviceState(std::unique_ptr<backend::Device> opened, DeviceOptions given,
              runtime::KernelStore::Goal goal, std::unique_ptr<backend::Queue> main)
      : device(std::move(opened)),
        options(std::move(given)),
        has_driver(goal == runtime::KernelStore::Goal::run &&
                   runtime::find_module(info().backend).present().has_driver()),
        pools_memory(goal == runtime::KernelStore::Goal::run && !info().simulated &&
                     device->description().pools_memory),
        pool(*device, has_driver),
        staging(*device),
        timeline(runtime::Timeline::of(*device)),
        kernels(*device, options, goal, timeline.get()),
        tuning(kernels, device->description(), options, goal),
        queues{std::make_shared<GuardedQueue>(main ? std::move(main) : device->new_queue(),
                                              timeline.get())},
        main_queue(queues.front()) {}

  [[nodiscard]] const DeviceInfo& info() const { return device->description().info; }
  /// In the child of a `fork`, what belongs to a driver can be neither used nor released.
  [[nodiscard]] bool is_parents() const { return has_driver && process.is_inherited(); }
  void require_own() const {
    if (is_parents()) support::refuse_after_fork(info().id);
  }
  /// All but `spared`, if there is one.
  void finish_all(const GuardedQueue* spared = nullptr);
  [[nodiscard]] std::vector<std::shared_ptr<GuardedQueue>> all_queues();
  [[nodiscard]] bool is_busy();
  /// Empties the pool if it is overfull, and that means no waiting.
  void give_back_excess();
  /// Waits until no work can touch a buffer's memory on behalf of an earlier buffer. The device's
  /// own queues need no such wait.
  void finish_with_reused_memory();
  std::shared_ptr<GuardedQueue> add_queue(std::unique_ptr<backend::Queue> queue);

  std::unique_ptr<backend::Device> device;
  DeviceOptions options;
  bool has_driver;
  support::ForkMark process;
  /// An interpreter must see that a new buffer is unwritten.
  bool pools_memory;
  runtime::MemoryPool pool;
  /// How often memory was reused while the device was busy, and how many of those cases are over.
  std::atomic<std::int64_t> early_reuses = 0, finished_reuses = 0;
  runtime::Staging staging;
  /// Null unless a trace is being written.
  std::unique_ptr<runtime::Timeline> timeline;
  /// Null unless the tool observes the program.
  std::unique_ptr<runtime::DeviceObserver> observer;
  runtime::KernelStore kernels;
  runtime::Selector tuning;
  std::mutex queues_mutex;
  /// A queue that the program has dropped stays here until its work is known to be done.
  std::vector<std::shared_ptr<GuardedQueue>> queues;
  std::shared_ptr<GuardedQueue> main_queue;
  /// For `work_counts`.
  std::atomic<std::int64_t> launches = 0, uploads = 0, downloads = 0, copies = 0;
};

struct QueueState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<GuardedQueue> queue;

  [[nodiscard]] GuardedQueue& usable() const {
    device->require_own();
    return *queue;
  }
};

/// Shares a state that has a `device`, and leaves it undestroyed where that is the parent's.
template <class State>
std::shared_ptr<State> share_state(State state) {
  return {new State(std::move(state)), [](State* dropped) {
            if (!dropped->device->is_parents()) delete dropped;
          }};
}

struct EventState {
  std::shared_ptr<DeviceState> device;
  std::unique_ptr<backend::Event> event;
};

struct Storage {
  std::shared_ptr<DeviceState> device;
  /// Null if there are no bytes.
  std::unique_ptr<backend::Memory> memory;
  /// Tells whether another buffer wraps the same memory.
  backend::Place place;
  bool read_only = false;
  /// A wide load reads its whole aligned block. The bytes from here on lie in a block that a
  /// program's allocation does not fill.
  std::int64_t whole_block_bytes = INT64_MAX;
  /// Work outside our queues may use it, so it cannot be reused without a wait. Set atomically.
  bool was_lent = false;
  std::shared_ptr<runtime::History> history;
};

}  // namespace crosslane::detail
