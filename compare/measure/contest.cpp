#include "compare/measure/contest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "compare/measure/core_wait.hpp"
#include "compare/measure/own_contestants.hpp"
#include "compare/results/doubt.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool {
namespace {

// Seconds beyond the time limit for starting a driver, copying and compiling; and for a flush.
constexpr double setup_allowance = 60;
constexpr double step_allowance = 2;

// Shares of the time limit: what a row normally samples for, and what a slow row may take.
constexpr double sampling_share = 1.0 / 20;
constexpr double slow_row_share = 1.0 / 4;

constexpr int fewest_rounds = 5;
constexpr int most_rounds = 1000;

double noise_of(const Samples& samples) {
  return samples.median() * noise_share(samples.spread(), samples.count());
}

}  // namespace

void Contest::enter(Row row, const std::function<std::unique_ptr<Contestant>()>& start) {
  announce_(row, time_limit_ + setup_allowance);
  Entry entry{.row = std::move(row), .contestant = start()};
  Contestant& contestant = *entry.contestant;
  entry.upload.add(seconds_for([&] { contestant.upload(); }));
  problem_.poison();
  contestant.poison();

  const double compiled_before = contestant.compile_seconds();
  entry.first_step = contestant.timed_step();
  entry.row.seconds.compile = contestant.compile_seconds();
  entry.first_step -= entry.row.seconds.compile - compiled_before;
  if (entry.first_step > time_limit_) {
    throw TimeLimitError(fmt::format("a step took {:.3g} s", entry.first_step));
  }
  entry.spent = std::max(entry.first_step, 0.0);
  entry.download.add(seconds_for([&] { contestant.download(); }));
  check(entry);
  time_transfers(entry);
  entries_.push_back(std::move(entry));
}

void Contest::check(Entry& entry) {
  Row& row = entry.row;
  announce_(row, std::numeric_limits<double>::infinity());
  row.verdict = problem_.check(entry.contestant->rounding());
  if (entry.contestant->races()) row.verdict.bound = std::numeric_limits<double>::infinity();
  row.output_hash = problem_.output_hash();
  if (std::string note = entry.contestant->note(); !note.empty()) {
    row.notes.push_back(std::move(note));
  }
  if (row.verdict.passed()) return;
  row.status = Status::wrong;
  row.reason = fmt::format("the error is {:.3g}, and the bound {:.3g}", row.verdict.error,
                           row.verdict.bound);
}

// The first transfers may include a driver's lazy setup, so they count only if they were very long.
void Contest::time_transfers(Entry& entry) {
  const auto round_trip = [&] { return entry.upload.median() + entry.download.median(); };
  if (round_trip() > time_limit_) return;
  announce_(entry.row, 2 * time_limit_ + step_allowance);
  entry.upload = entry.download = {};
  do {
    entry.upload.add(seconds_for([&] { entry.contestant->upload(); }));
    entry.download.add(seconds_for([&] { entry.contestant->download(); }));
  } while (entry.upload.count() < 5 && 5 * round_trip() < time_limit_ * sampling_share);
}

double Contest::step(Entry& entry) {
  announce_(entry.row, time_limit_ + step_allowance);
  const Stopwatch watch;
  const double seconds = entry.contestant->timed_step();
  entry.spent += watch.seconds();
  return seconds;
}

bool Contest::has_time_for_step(const Entry& entry) const {
  // The first step may have included a driver's own compiling, so it is never a sample.
  if (entry.kernel.count() == 0) return true;
  return entry.spent - entry.first_step + entry.kernel.median() < time_limit_ * slow_row_share;
}

void Contest::sample_in_turns() {
  const double budget = time_limit_ * sampling_share * entries_.size();
  const Stopwatch watch;
  for (int round = 0; round < most_rounds; ++round) {
    bool settled = true;
    for (std::size_t turn = 0; turn < entries_.size(); ++turn) {
      // Nobody always follows the same neighbour.
      Entry& entry = entries_[round % 2 == 0 ? turn : entries_.size() - 1 - turn];
      if (!has_time_for_step(entry)) continue;
      entry.kernel.add(step(entry));
      settled = settled && entry.kernel.steady();
    }
    if (settled || (round + 1 >= fewest_rounds && watch.seconds() > budget)) return;
  }
}

bool Contest::sample_until_undisturbed() {
  const auto attempt = [&] {
    const CoreWait wait;
    sample_in_turns();
    return !wait.is_long();
  };
  if (attempt()) return true;
  // The other work may have been brief.
  const auto has_time = [&](const Entry& entry) { return has_time_for_step(entry); };
  if (!std::ranges::all_of(entries_, has_time)) return false;
  for (Entry& entry : entries_) entry.kernel = {};
  return attempt();
}

std::vector<Row> Contest::finish(bool runs_on_cpu) {
  // Checking has left the device idle, and its clock may have dropped.
  for (Entry& entry : entries_) {
    if (entry.first_step < time_limit_ * sampling_share) static_cast<void>(step(entry));
  }
  bool is_disturbed = false;
  if (runs_on_cpu) {
    is_disturbed = !sample_until_undisturbed();
  } else {
    sample_in_turns();
  }
  std::vector<Row> rows;
  for (Entry& entry : entries_) {
    Row& row = entry.row;
    if (is_disturbed) add_doubt(row, Doubt::disturbed);
    row.samples = entry.kernel.count();
    row.spread = entry.kernel.spread();
    row.seconds.kernel = entry.kernel.median();
    if (entry.contestant->transfers()) {
      row.seconds.upload = entry.upload.median();
      row.seconds.download = entry.download.median();
      row.transfer_noise = noise_of(entry.upload) + noise_of(entry.download);
    }
    announce_(row, time_limit_ + setup_allowance);
    entry.contestant->complete(row);
    rows.push_back(row);
  }
  return rows;
}

}  // namespace crosslane::tool
