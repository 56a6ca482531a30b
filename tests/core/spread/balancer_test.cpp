// The balancer against modelled devices, so that no test reads a clock.

#include "core/spread/balancer.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace crosslane::spread::balancer_test {

constexpr std::int64_t rows = 100'000;

struct Machine {
  /// What each device takes for all rows, and for any part beside its rows.
  std::vector<double> seconds;
  double latency = 10e-6;
  double exchange = 30e-6;
  /// By which devices at work slow each other down.
  double crowding = 1;
  double noise = 0.01;
  double seconds_to_move_row = 1e-8;
};

class Job {
 public:
  Job(Machine modelled, const Counts& first)
      : machine(std::move(modelled)),
        balancer_(first, {.grain = 4,
                          .most = Counts(first.size(), rows),
                          .probe = Counts(first.size(), 96),
                          .seconds_to_move_row = machine.seconds_to_move_row}) {}

  /// Returns the seconds.
  double run(int steps, bool announced = true) {
    if (announced) balancer_.expect_steps(steps);
    double total = 0;
    for (int step = 0; step < steps; ++step) {
      const Counts before = counts();
      REQUIRE(std::reduce(before.begin(), before.end()) == rows);
      const StepTime time = time_of(before);
      timed_steps += balancer_.wants_time() ? 1 : 0;
      balancer_.wants_time() ? balancer_.add_step(time) : balancer_.add_untimed_step(1);
      total += time.seconds;
      if (counts() == before) continue;
      double moving = before[0] == rows ? 3e-3 : 0;
      for (std::size_t d = 0; d < before.size(); ++d) {
        moving += std::max<double>(counts()[d] - before[d], 0) * machine.seconds_to_move_row;
      }
      balancer_.add_move(moving);
      total += moving;
    }
    return total;
  }

  [[nodiscard]] const Counts& counts() const { return balancer_.counts(); }
  [[nodiscard]] double share(int device) const { return counts()[device] / double{rows}; }

  Machine machine;
  int timed_steps = 0;

 private:
  StepTime time_of(const Counts& parts) {
    const bool shared = std::ranges::max(parts) < rows;
    StepTime time;
    for (std::size_t d = 0; d < parts.size(); ++d) {
      const double own = machine.seconds[d] * parts[d] / rows * (shared ? machine.crowding : 1);
      const double late = 1 + machine.noise * std::uniform_real_distribution()(random_);
      time.busy.push_back(parts[d] == 0 ? 0 : (machine.latency + own) * late);
    }
    time.seconds = std::ranges::max(time.busy) + (shared ? machine.exchange : 0);
    return time;
  }

  Balancer balancer_;
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): every run is the same.
};

TEST_CASE("shares follow the devices' speeds, and follow again when those change") {
  Job job({.seconds = {0.01, 0.03, 0.06}}, {rows, 0, 0});
  CHECK(job.run(500) < 500 * 0.01 * 0.72);
  CHECK(job.share(0) == doctest::Approx(6.0 / 9).epsilon(0.02));
  CHECK(job.share(2) == doctest::Approx(1.0 / 9).epsilon(0.02));
  job.machine.seconds = {0.06, 0.03, 0.01};
  job.run(30);
  CHECK(job.share(2) == doctest::Approx(6.0 / 9).epsilon(0.03));
}

TEST_CASE("a job of unknown length finds its other device too") {
  Job job({.seconds = {0.01, 0.01}}, {rows, 0});
  job.run(100, false);
  CHECK(job.share(1) == doctest::Approx(0.5).epsilon(0.03));
}

TEST_CASE("like devices halve the time from the first step on") {
  for (const int steps : {1, 10, 3000}) {
    Job job({.seconds = {0.02, 0.02}}, {rows / 2, rows / 2});
    CHECK(job.run(steps) < steps * 0.02 / 1.9);
  }
}

TEST_CASE("a device that would slow the job gets nothing") {
  Job slow({.seconds = {0.01, 5}}, {rows, 0});
  slow.run(200);
  CHECK(slow.counts() == Counts{rows, 0});

  Job far({.seconds = {1e-3, 1e-3}, .exchange = 1e-3}, {rows / 2, rows / 2});
  far.run(50);
  CHECK(far.counts() == Counts{rows, 0});

  Job crowded({.seconds = {0.01, 0.01}, .crowding = 2.5}, {rows / 2, rows / 2});
  crowded.run(1500);
  CHECK(crowded.counts() == Counts{rows, 0});

  Job slow_lead({.seconds = {5, 0.01}}, {rows, 0});
  slow_lead.run(200);
  CHECK(slow_lead.counts() == Counts{0, rows});
}

TEST_CASE("short steps are seldom timed, and never shared") {
  Job job({.seconds = {20e-6, 20e-6}}, {rows, 0});
  job.run(50'000);
  CHECK(job.counts() == Counts{rows, 0});
  CHECK(job.timed_steps < 50);
}

TEST_CASE("on any machine, adding a device costs at most 5%") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): every run is the same.
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, std::uniform_real_distribution()(random));
  };
  for (int trial = 0; trial < 300; ++trial) {
    const double lead = between(1e-5, 1);
    const Machine machine{.seconds = {lead, lead * between(0.5, 1000)},
                          .exchange = between(1e-5, 1e-3),
                          .crowding = trial % 4 == 0 ? 1.02 : 1,
                          .noise = 0,
                          .seconds_to_move_row = lead / rows * between(0.001, 100)};
    const int steps = static_cast<int>(between(1, 2000));
    INFO("trial ", trial, ": ", steps, " steps of ", lead, " s or ", machine.seconds[1], " s");
    CHECK(Job(machine, {rows, 0}).run(steps, trial % 2 == 0) <=
          1.05 * steps * (lead + machine.latency));
  }
}

TEST_CASE("rows are divided by weight, within each device's room") {
  using Weights = std::vector<double>;
  CHECK(divide_rows(10, Weights{1, 0, 4}, {10, 10, 10}, 1) == Counts{2, 0, 8});
  CHECK(divide_rows(103, Weights{1, 1}, {200, 200}, 4) == Counts{52, 51});
  CHECK(divide_rows(100, Weights{1, 8, 1}, {100, 20, 100}, 1) == Counts{40, 20, 40});
  CHECK(divide_rows(10, Weights{1, 1}, {5, 5}, 4) == Counts{5, 5});
  CHECK(divide_rows(0, Weights{1, 1}, {0, 0}, 1) == Counts{0, 0});
  CHECK(!divide_rows(11, Weights{1, 1, 0}, {5, 5, 5}, 1));
}

}  // namespace crosslane::spread::balancer_test
