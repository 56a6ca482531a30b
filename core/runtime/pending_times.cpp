#include "core/runtime/pending_times.hpp"

#include "core/support/fork_mark.hpp"

#include <cstdlib>
#include <map>
#include <mutex>

namespace crosslane::runtime {
namespace {

struct Enlisted {
  std::recursive_mutex mutex;
  /// A forked child has copies of its parent's, whose work is not its own.
  std::map<PendingTimes*, support::ForkMark> holders;
  std::atomic<bool> is_exiting = false;
};

Enlisted& enlisted() {
  // Never destroyed, since queues may end after `main`.
  static auto& all = *new Enlisted;
  return all;
}

void settle_enlisted() {
  Enlisted& all = enlisted();
  const std::scoped_lock lock(all.mutex);
  all.is_exiting = true;
  for (const auto& [holder, process] : all.holders) {
    if (!process.is_inherited()) holder->settle();
  }
}

}  // namespace

void PendingTimes::settle_all_at_exit() { std::atexit(settle_enlisted); }

void PendingTimes::enlist() {
  const std::scoped_lock lock(enlisted().mutex);
  enlisted().holders.try_emplace(this);
}

void PendingTimes::withdraw() {
  const std::scoped_lock lock(enlisted().mutex);
  enlisted().holders.erase(this);
}

bool PendingTimes::is_exiting() { return enlisted().is_exiting; }

}  // namespace crosslane::runtime
