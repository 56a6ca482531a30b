#include "compare/measure/core_wait.hpp"

#include <algorithm>
#include <fstream>

namespace crosslane::tool {

CoreWait::CoreWait(std::filesystem::path threads)
    : threads_(std::move(threads)), start_(by_thread()) {}

std::map<std::string, CoreWait::Nanoseconds> CoreWait::by_thread() const {
  std::map<std::string, Nanoseconds> times;
  std::error_code ignored;
  for (const auto& thread : std::filesystem::directory_iterator(threads_, ignored)) {
    std::ifstream file(thread.path() / "schedstat");
    if (Nanoseconds spent; file >> spent.running >> spent.waiting) {
      times[thread.path().filename()] = spent;
    }
  }
  return times;
}

bool CoreWait::is_long() const {
  constexpr double tolerated_share = 0.2;
  // Statistics move in ticks, and one wake-up can be late on an idle machine.
  constexpr double shortest_wait = 20e6;
  // One thread of many holds up all that meet it at the end of a launch.
  constexpr double tolerated_share_of_one = 1.0 / 3;
  Nanoseconds total;
  double longest_wait = 0;
  double longest_activity = 0;
  for (const auto& [thread, now] : by_thread()) {
    const auto found = start_.find(thread);
    const Nanoseconds before = found == start_.end() ? Nanoseconds{} : found->second;
    const Nanoseconds spent{now.running - before.running, now.waiting - before.waiting};
    total.running += spent.running;
    total.waiting += spent.waiting;
    longest_wait = std::max(longest_wait, spent.waiting);
    longest_activity = std::max(longest_activity, spent.running + spent.waiting);
  }
  if (longest_wait > std::max(shortest_wait, tolerated_share_of_one * longest_activity))
    return true;
  return total.waiting > shortest_wait &&
         total.waiting > tolerated_share * (total.running + total.waiting);
}

}  // namespace crosslane::tool
