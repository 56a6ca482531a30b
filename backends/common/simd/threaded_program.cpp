#include "backends/common/simd/threaded_program.hpp"

#include "backends/common/simd/loaded_kernel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>
#include <vector>

namespace crosslane::simd {
namespace {

using Clock = std::chrono::steady_clock;

/// Less work than this is done before a team of threads has woken.
constexpr Clock::duration quick_time = std::chrono::microseconds(10);

/// Of a launch's units, one for each thread.
struct alignas(64) Stretch {
  std::atomic<std::int64_t> taken = 0;
};

/// A thread begins with the same stretch at each launch, which its core may still have in its
/// cache, and then helps with the others.
std::size_t home_of_thread() {
  static std::atomic<std::size_t> threads_seen = 0;
  thread_local const std::size_t home = threads_seen++;
  return home;
}

class ThreadedProgram final : public runtime::HostProgram {
 public:
  ThreadedProgram(const std::string& binary, Team team) : kernel_(binary), team_(std::move(team)) {}

  void run(const backend::Dispatch& dispatch) const override {
    const Work work(kernel_, dispatch);
    if (team_.takes_all) return share(work, 0);
    if (team_.threads == 1 || work.units() == 1) return require_memory(work.run(0, work.units()));
    const std::int64_t done = was_quick_ ? start_alone(work) : 0;
    if (done < work.units()) share(work, done);
  }

 private:
  using Work = LoadedKernel::Work;

  static void require_memory(bool had_memory) {
    if (!had_memory) throw OutOfMemoryError("the host has no memory for the kernel's arrays");
  }

  /// Works until the launch turns out not to be quick. Returns the number of units done.
  static std::int64_t start_alone(const Work& work) {
    const auto deadline = Clock::now() + quick_time;
    std::int64_t done = 0;
    while (done < work.units() && Clock::now() < deadline) {
      const std::int64_t next = std::min(4 * done + 1, work.units());
      require_memory(work.run(std::exchange(done, next), next));
    }
    return done;
  }

  void share(const Work& work, std::int64_t begin) const {
    // Enough pieces to even out uneven work and busy cores, and few enough to stream through.
    constexpr std::int64_t pieces_per_thread = 16;
    const std::int64_t length = (work.units() - begin - 1) / team_.threads + 1;
    const std::int64_t piece = (length - 1) / pieces_per_thread + 1;
    std::vector<Stretch> stretches(static_cast<std::size_t>(team_.threads));
    alignas(64) std::atomic<Clock::rep> busy = begin > 0 ? quick_time.count() : 0;
    std::atomic<bool> had_memory = true;
    team_.run(team_.threads, [&] {
      Clock::duration own{};
      for (int k = 0; k < team_.threads; ++k) {
        const auto place = static_cast<std::int64_t>((home_of_thread() + k) % stretches.size());
        const std::int64_t start = begin + place * length;
        const std::int64_t end = std::min(start + length, work.units());
        std::atomic<std::int64_t>& taken = stretches[place].taken;
        while (start + taken.load(std::memory_order_relaxed) < end) {
          const std::int64_t first = start + taken.fetch_add(piece);
          const auto since = Clock::now();
          if (!work.run(first, std::min(first + piece, end))) had_memory = false;
          own += Clock::now() - since;
        }
      }
      busy += own.count();
    });
    was_quick_ = busy < quick_time.count();
    require_memory(had_memory);
  }

  LoadedKernel kernel_;
  Team team_;
  /// Of the last launch, which the next one is likely to resemble.
  mutable std::atomic<bool> was_quick_{false};
};

}  // namespace

std::unique_ptr<runtime::HostProgram> load_threaded(const std::string& binary, Team team) {
  return std::make_unique<ThreadedProgram>(binary, std::move(team));
}

}  // namespace crosslane::simd
