#include "backends/common/simd/threaded_program.hpp"

#include "backends/common/simd/loaded_kernel.hpp"
#include "backends/common/simd/team_account.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <utility>
#include <vector>

namespace crosslane::simd {
namespace {

using Clock = std::chrono::steady_clock;

/// Less work than this is done before a team of threads has woken.
constexpr Clock::duration quick_time = std::chrono::microseconds(5);

/// A thread spends a few hundredths of this on taking a piece, or on looking for others' pieces.
constexpr Clock::duration piece_time = std::chrono::microseconds(30);

/// Of a launch's units, one for each thread.
struct alignas(64) Stretch {
  std::atomic<std::int64_t> taken = 0;
  /// Of the threads that began here.
  std::atomic<Clock::rep> busy = 0;
};

/// A thread begins with the same stretch at each launch, which its core may still have in its
/// cache, and then helps with the others.
std::size_t home_of_thread() {
  static std::atomic<std::size_t> threads_seen = 0;
  thread_local const std::size_t home = threads_seen++;
  return home;
}

constinit TeamAccount account;

/// Whether more threads want to run just now than the machine has cores.
bool are_cores_crowded() {
  std::ifstream file("/proc/loadavg");
  std::string average;
  long runnable = 0;
  file >> average >> average >> average >> runnable;
  return runnable > sysconf(_SC_NPROCESSORS_ONLN);
}

class ThreadedProgram final : public runtime::HostProgram {
 public:
  ThreadedProgram(const std::string& binary, Team team) : kernel_(binary), team_(std::move(team)) {}

  void run(const backend::Dispatch& dispatch) const override {
    const Work work(kernel_, dispatch);
    const Clock::duration expected = expected_time(work);
    if (team_.takes_all) return note_time(work, share(work, 0, expected));
    if (team_.threads == 1 || work.units() == 1) return require_memory(work.run(0, work.units()));
    if (expected >= quick_time && account.is_about_to_try() && are_cores_crowded())
      account.put_off_trying();
    const Clock::duration patience = std::max(account.time_alone(), quick_time);
    std::int64_t done = 0;
    Clock::duration busy{};
    auto start = Clock::now();
    if (expected < (patience > quick_time ? TeamAccount::long_work : quick_time)) {
      // On busy cores this thread too may be held up, which is no reason to call the team.
      const bool is_owed = patience > quick_time && expected > Clock::duration();
      done = work_alone(
          work, start + (is_owed ? TeamAccount::long_work : std::max(patience, 4 * expected)));
      busy = Clock::now() - start;
      start += busy;
      account.note_work_alone(busy);
    }
    if (done < work.units()) {
      const Clock::duration shared = share(work, done, expected);
      account.note_teamwork(shared, Clock::now() - start);
      busy += shared;
    }
    note_time(work, busy);
  }

 private:
  using Work = LoadedKernel::Work;

  static void require_memory(bool had_memory) {
    if (!had_memory) throw OutOfMemoryError("the host has no memory for the kernel's arrays");
  }

  /// Of one thread.
  [[nodiscard]] Clock::duration expected_time(const Work& work) const {
    const double each = ticks_per_unit_.load(std::memory_order_relaxed);
    // Trying one of only a few units might leave the other threads idle for long.
    if (each < 0)
      return work.units() >= 32 * team_.threads ? Clock::duration() : TeamAccount::long_work;
    return Clock::duration(
        static_cast<Clock::rep>(std::min(each * static_cast<double>(work.units()), 1e15)));
  }

  void note_time(const Work& work, Clock::duration busy) const {
    ticks_per_unit_.store(static_cast<double>(busy.count()) / static_cast<double>(work.units()),
                          std::memory_order_relaxed);
  }

  /// Returns the number of units done.
  static std::int64_t work_alone(const Work& work, Clock::time_point deadline) {
    std::int64_t done = 0;
    do {
      const std::int64_t next = std::min(3 * done + 1, work.units());
      require_memory(work.run(std::exchange(done, next), next));
    } while (done < work.units() && Clock::now() < deadline);
    return done;
  }

  /// Returns the sum of the threads' times.
  Clock::duration share(const Work& work, std::int64_t begin, Clock::duration expected) const {
    // Enough pieces to even out uneven work and busy cores, and few enough to stream through.
    constexpr std::int64_t most_pieces = 16;
    const bool is_as_expected = begin == 0 && !shares_homes_.load(std::memory_order_relaxed);
    const std::int64_t pieces =
        is_as_expected
            ? std::clamp<std::int64_t>(expected / team_.threads / piece_time, 1, most_pieces)
            : most_pieces;
    const std::int64_t length = (work.units() - begin - 1) / team_.threads + 1;
    const std::int64_t piece = (length - 1) / pieces + 1;
    std::vector<Stretch> stretches(static_cast<std::size_t>(team_.threads));
    std::atomic<bool> had_memory = true;
    const auto finish_stretch = [&](std::size_t place) {
      const std::int64_t start = begin + static_cast<std::int64_t>(place) * length;
      const std::int64_t end = std::min(start + length, work.units());
      std::atomic<std::int64_t>& taken = stretches[place].taken;
      bool has_worked = false;
      while (start + taken.load(std::memory_order_relaxed) < end) {
        const std::int64_t first = start + taken.fetch_add(piece);
        if (first < end && !work.run(first, std::min(first + piece, end))) had_memory = false;
        has_worked = true;
      }
      return has_worked;
    };
    team_.run(team_.threads, [&] {
      const std::size_t home = home_of_thread();
      const auto start = Clock::now();
      auto end = start;
      for (std::size_t k = 0; k < stretches.size(); ++k) {
        if (finish_stretch((home + k) % stretches.size())) end = Clock::now();
        if (pieces == 1 && end - start < 2 * piece_time) break;
      }
      stretches[home % stretches.size()].busy += (end - start).count();
    });
    Clock::duration busy{};
    for (std::size_t place = 0; place < stretches.size(); ++place) {
      if (finish_stretch(place)) shares_homes_ = true;
      busy += Clock::duration(stretches[place].busy);
    }
    require_memory(had_memory);
    return busy;
  }

  LoadedKernel kernel_;
  Team team_;
  /// Of the last launch, which the next one is likely to resemble. Negative before the first.
  mutable std::atomic<double> ticks_per_unit_ = -1;
  /// Whether a stretch has been left over, for want of a thread that begins there.
  mutable std::atomic<bool> shares_homes_ = false;
};

}  // namespace

std::unique_ptr<runtime::HostProgram> load_threaded(const std::string& binary, Team team) {
  return std::make_unique<ThreadedProgram>(binary, std::move(team));
}

}  // namespace crosslane::simd
