#include <crosslane/compare/parallel.hpp>

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>

namespace crosslane::compare {
namespace {

std::size_t usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace

void for_each_piece(std::size_t count, std::size_t piece,
                    const std::function<void(std::size_t, std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t begin = next.fetch_add(piece); begin < count; begin = next.fetch_add(piece)) {
      body(begin, std::min(count, begin + piece));
    }
  };
  constexpr std::size_t enough_to_fill_the_memory_bus = 32;
  const std::size_t threads =
      std::min({usable_cores(), (count + piece - 1) / piece, enough_to_fill_the_memory_bus});
  std::vector<std::jthread> others;
  try {
    while (others.size() + 1 < threads) others.emplace_back(work);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do.
  }
  work();
}

}  // namespace crosslane::compare
