#include "backends/opencl/ending.hpp"

#include "backends/opencl/api.hpp"
#include "core/support/fork_mark.hpp"

#include <crosslane/detail/lifetime.hpp>

#include <unistd.h>

#include <mutex>
#include <set>

namespace crosslane::opencl {
namespace {

struct Enlisted {
  std::mutex mutex;
  /// A program may wrap a queue twice.
  std::multiset<cl_command_queue> queues;
  support::ForkMark process;
};

Enlisted& enlisted() {
  static auto& all = detail::lasting_new<Enlisted>();
  return all;
}

void finish_queues() {
  // The child of a fork has none of the driver's threads.
  if (enlisted().process.is_inherited() || end_of_driver.is_passed()) return;
  const std::scoped_lock lock(enlisted().mutex);
  for (cl_command_queue queue : enlisted().queues) cl().clFinish(queue);
}

/// PoCL compiles on its own threads, and so makes static objects that are newer than any mark. Only
/// the objects of the thread that ends the program go before those.
struct MainThreadsEnd {
  ~MainThreadsEnd() {
    if (gettid() == getpid()) finish_queues();
  }
};

void place_after_work(support::ExitMark& mark) {
  thread_local const MainThreadsEnd main_threads_end;
  mark.place();
  static_cast<void>(std::atexit(finish_queues));
}

}  // namespace

void enlist(cl_command_queue queue) {
  const std::scoped_lock lock(enlisted().mutex);
  enlisted().queues.insert(queue);
}

void delist(cl_command_queue queue) {
  const std::scoped_lock lock(enlisted().mutex);
  enlisted().queues.extract(queue);
}

void note_driver_start() {
  static std::once_flag once;
  std::call_once(once, [] { place_after_work(end_of_driver); });
}

void note_compiler_use() { place_after_work(end_of_compiler); }

void require_compiler() {
  for (const support::ExitMark* end : {&end_of_compiler, &end_of_driver})
    end->require_ahead("OpenCL's compiler");
}

}  // namespace crosslane::opencl
