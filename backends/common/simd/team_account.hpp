#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace crosslane::simd {

/// What a team of threads has gained over one thread of late.
///
/// A launch ends when all its threads have had a core. Beside other programs that takes
/// milliseconds, however little the work. So a loss is followed by a longer time alone.
class TeamAccount {
 public:
  using Duration = std::chrono::steady_clock::duration;

  /// Work that takes one thread this long is worth the wait for the rest.
  static constexpr Duration long_work = std::chrono::milliseconds(16);

  /// How long the next launch should go without the team.
  [[nodiscard]] Duration time_alone() const {
    return std::clamp(Duration(owed_.load(std::memory_order_relaxed)), Duration(), long_work);
  }

  /// Whether the next teamwork would be the first, or the first since a loss.
  [[nodiscard]] bool is_about_to_try() const {
    return is_cold_.load(std::memory_order_relaxed) && time_alone() == Duration();
  }

  void put_off_trying() { owed_ = long_work.count(); }

  void note_work_alone(Duration time) {
    if (time_alone() > Duration()) owed_ -= time.count();
  }

  void note_teamwork(Duration work, Duration elapsed) {
    // Threads that have to start, or to wake, say nothing of how busy the cores are.
    if (is_cold_.load(std::memory_order_relaxed) && is_cold_.exchange(false)) return;
    const Duration credit = std::min(Duration(credit_) + work - elapsed, long_work);
    const bool has_lost = credit < -time_slice;
    credit_.store(has_lost ? 0 : credit.count(), std::memory_order_relaxed);
    if (!has_lost) return;
    owed_ = std::min<Duration>(-32 * credit, std::chrono::seconds(1)).count();
    is_cold_ = true;
  }

 private:
  /// A little less than the least that Linux lets another program run for.
  static constexpr Duration time_slice = std::chrono::milliseconds(2);

  std::atomic<Duration::rep> credit_ = 0;
  /// A program whose work is shorter than one wait should not risk any.
  std::atomic<Duration::rep> owed_ = time_slice.count();
  std::atomic<bool> is_cold_ = true;
};

}  // namespace crosslane::simd
