#include "backends/common/simd/team_account.hpp"

#include <doctest/doctest.h>

namespace crosslane::simd::account_tests {
namespace {

using namespace std::chrono_literals;
using Duration = TeamAccount::Duration;

/// Of many launches of 100 µs of work, where a team takes `with_team(launch)` for one.
Duration total_time(int launches, auto with_team) {
  constexpr Duration work = 100us;
  TeamAccount account;
  Duration total{};
  for (int launch = 0; launch < launches; ++launch) {
    if (account.time_alone() > Duration()) {
      account.note_work_alone(work);
      total += work;
    } else {
      account.note_teamwork(work, with_team(launch));
      total += with_team(launch);
    }
  }
  return total;
}

TEST_CASE("threads that must wait for cores cost little, and a rare wait does not end teamwork") {
  const auto always_late = [](int) -> Duration { return 12ms; };
  CHECK(total_time(12, always_late) == 12 * 100us);
  CHECK(total_time(100'000, always_late) < 100'000 * 110us);
  const auto rarely_late = [](int launch) -> Duration { return launch % 1000 == 999 ? 4ms : 10us; };
  CHECK(total_time(100'000, rarely_late) < 100'000 * 15us);
}

}  // namespace
}  // namespace crosslane::simd::account_tests
