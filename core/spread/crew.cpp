#include "core/spread/crew.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>
#include <thread>
#include <utility>

namespace crosslane::spread {
namespace {

/// Taken when the library is loaded. OpenMP may later bind the main thread to one core, and threads
/// that inherited that would take turns on it.
const std::optional<cpu_set_t> cores_of_process = []() noexcept -> std::optional<cpu_set_t> {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return std::nullopt;
  return cores;
}();

/// Stays awake for a moment first: waking a thread takes as long as a short step.
void await_value(const std::atomic<bool>& flag, bool wanted) {
  using Clock = std::chrono::steady_clock;
  const auto bedtime = Clock::now() + std::chrono::microseconds(300);
  while (flag != wanted && Clock::now() < bedtime) std::this_thread::yield();
  flag.wait(!wanted);
}

std::exception_ptr failure_of(const std::function<void(std::size_t)>& task, std::size_t device) {
  try {
    task(device);
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

}  // namespace

class Crew::Hand {
 public:
  explicit Hand(std::size_t device) : device_(device), thread_([this] { serve(); }) {}
  ~Hand() { start(nullptr); }

  /// No task ends the thread.
  void start(const std::function<void(std::size_t)>* task) {
    task_ = task;
    set_busy(true);
  }

  std::exception_ptr finish() {
    await_value(busy_, false);
    return std::exchange(failure_, nullptr);
  }

 private:
  void set_busy(bool busy) {
    busy_ = busy;
    busy_.notify_all();
  }

  void serve() {
    if (cores_of_process) sched_setaffinity(0, sizeof(cpu_set_t), &*cores_of_process);
    for (await_value(busy_, true); task_ != nullptr; await_value(busy_, true)) {
      failure_ = failure_of(*task_, device_);
      set_busy(false);
    }
  }

  std::size_t device_;
  const std::function<void(std::size_t)>* task_ = nullptr;
  std::exception_ptr failure_;
  std::atomic<bool> busy_ = false;
  std::jthread thread_;
};

Crew::Crew(std::size_t devices, std::size_t lead) : lead_(lead), hands_(devices) {}

Crew::~Crew() { forget_inherited_hands(); }

void Crew::forget_inherited_hands() {
  if (!process_.is_inherited()) return;
  // NOLINTNEXTLINE(bugprone-unused-return-value): joining its thread would never end.
  for (std::unique_ptr<Hand>& hand : hands_) (void)hand.release();
  process_ = {};
}

void Crew::run(std::span<const std::size_t> devices, const std::function<void(std::size_t)>& task) {
  forget_inherited_hands();
  for (const std::size_t device : devices) {
    if (device != lead_ && !hands_[device]) hands_[device] = std::make_unique<Hand>(device);
  }
  for (const std::size_t device : devices) {
    if (device != lead_) hands_[device]->start(&task);
  }
  std::exception_ptr failure;
  if (std::ranges::count(devices, lead_) > 0) failure = failure_of(task, lead_);
  for (const std::size_t device : devices) {
    if (device == lead_) continue;
    const std::exception_ptr own = hands_[device]->finish();
    if (!failure) failure = own;
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace crosslane::spread
