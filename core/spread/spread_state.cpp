#include "core/spread/spread_state.hpp"

#include <fmt/core.h>
#include "core/runtime/recording_scope.hpp"

#include <chrono>
#include <cmath>
#include <numeric>

namespace crosslane::detail {
namespace {

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

SpreadState::SpreadState(const Team& members, std::int64_t rows)
    : team_(members),
      division_(std::make_shared<spread::Division>(spread::Division{
          members.devices(), members.state_->lead(), {0, rows}, members.ranks().rows_of(rows)})),
      weights_(members.state_->weights),
      step_{.busy = std::vector<double>(members.devices().size())},
      done_(members.devices().size()) {
  for (const std::int64_t theirs : members.ranks().gather(std::array{rows})) {
    if (theirs == rows) continue;
    throw UsageError(
        fmt::format("the ranks disagree: one has a job of {} rows, and one of {}", rows, theirs));
  }
}

bool SpreadState::lead_has_own_rows() const {
  return division_->parts[division_->lead].size() == division_->own.size();
}

std::vector<Share> SpreadState::shares() const {
  const double all = work_done_ * division_->all.size();
  std::vector<Share> shares(done_.size());
  for (std::size_t d = 0; d < division_->parts.size(); ++d) {
    shares[d] = {all > 0 ? done_[d] / all : 0, division_->parts[d]};
  }
  return shares;
}

ArrayPointer SpreadState::add(const ArrayLayout& layout) {
  auto array = std::make_shared<ArrayState>(layout, division_);
  std::erase_if(arrays_, [](const auto& older) { return older.expired(); });
  arrays_.push_back(array);
  is_placed_ = false;
  return array;
}

ArrayState& SpreadState::own(const ArrayPointer& array) const {
  if (array && array->belongs_to(*division_)) return *array;
  throw UsageError("the array was not made by this Spread");
}

std::vector<ArrayPointer> SpreadState::arrays() const {
  std::vector<ArrayPointer> living;
  for (const auto& array : arrays_) {
    if (ArrayPointer held = array.lock()) living.push_back(std::move(held));
  }
  return living;
}

void SpreadState::place() {
  if (is_placed_) return;
  const spread::Capacity capacity(members(), division_->own.size(), arrays());
  if (!weights_.empty()) return adopt(capacity.divide(weights_));
  const spread::Counts first = capacity.first_counts();
  if (first.size() > 1 && !division_->own.empty()) {
    balancer_.emplace(first, capacity.limits_after(first));
    if (expected_steps_) balancer_->expect_steps(*expected_steps_);
  }
  adopt(first);
}

void SpreadState::adopt(const spread::Counts& counts) {
  division_->parts.clear();
  std::int64_t first = division_->own.first;
  for (const std::int64_t count : counts) {
    division_->parts.push_back({first, first + count});
    first += count;
  }
  for (const ArrayPointer& array : arrays()) array->place();
  is_placed_ = true;
  // The times so far are those of other shares.
  is_timed_ = false;
}

void SpreadState::launch(std::span<ArrayState* const> exchanged, const Spread::Work& work,
                         bool counts) {
  if (division_->parts.size() > 1) runtime::refuse_in_recording("hold the work of a team");
  if (lead_has_own_rows() && exchanged.empty()) {
    launch_on_lead(work, counts && is_timed_);
  } else if (counts) {
    launch_on_all(exchanged, work, step_);
  } else {
    spread::StepTime ignored = step_;
    launch_on_all(exchanged, work, ignored);
  }
  if (!counts) return;
  has_launched_ = true;
  work_done_ += step_.work;
  for (std::size_t d = 0; d < done_.size(); ++d) {
    done_[d] += step_.work * division_->parts[d].size();
  }
}

void SpreadState::launch_on_lead(const Spread::Work& work, bool timed) {
  if (division_->own.empty()) return;
  const Device& lead = team_.lead();
  const Part part(*this, lead, division_->lead, division_->own);
  if (!timed) return work(part);
  const Event start = lead.queue().record();
  work(part);
  timings_.push_back({start, lead.queue().record()});
}

void SpreadState::launch_on_all(std::span<ArrayState* const> exchanged, const Spread::Work& work,
                                spread::StepTime& time) {
  using Round = spread::Exchange::Round;
  const spread::Exchange exchange(*division_, messenger(), exchanged);
  // Rounds would make the devices of one rank wait for each other.
  const bool has_rounds = lead_has_own_rows();
  const std::array<Rows, 2> at_once{division_->own, Rows{}};
  run_round(exchange, has_rounds ? exchange.rows_in(Round::early) : at_once, work, time);
  exchange.send(Round::early);
  if (has_rounds) run_round(exchange, exchange.rows_in(Round::late), work, time);
  exchange.send(Round::late);
  if (messenger()) messenger()->wait();
  const double start = seconds_now();
  exchange.deliver();
  time.seconds += seconds_now() - start;
}

void SpreadState::run_round(const spread::Exchange& exchange, std::span<const Rows> pieces,
                            const Spread::Work& work, spread::StepTime& time) {
  std::vector<std::size_t> at_work;
  for (std::size_t d = 0; d < division_->parts.size(); ++d) {
    if (!division_->parts[d].empty()) at_work.push_back(d);
  }
  std::vector<double> compiling(division_->parts.size());
  const double start = seconds_now();
  members().crew.run(at_work, [&](std::size_t d) {
    const Device& device = division_->devices[d];
    const double compiled = device.compile_seconds();
    const double own_start = seconds_now();
    for (const Rows piece : pieces) {
      const Rows rows = spread::common(piece, division_->parts[d]);
      if (rows.empty()) continue;
      work(Part(*this, device, d, rows));
      exchange.take_from(d, rows);
    }
    device.queue().finish();
    time.busy[d] += seconds_now() - own_start;
    compiling[d] = device.compile_seconds() - compiled;
  });
  time.seconds += seconds_now() - start;
  members().overlapped_seconds +=
      std::reduce(compiling.begin(), compiling.end()) - std::ranges::max(compiling);
}

void SpreadState::end_step() {
  // Compiling cannot be taken out of a time, since a device may have worked meanwhile.
  if (!is_timed_ || team_.compile_seconds() != compiled_before_step_) {
    return balancer_->add_untimed_step(step_.work);
  }
  for (const Timing& timing : timings_) {
    const double seconds = std::max(timing.end.seconds_since(timing.start), 1e-6);
    step_.seconds += seconds;
    step_.busy[division_->lead] += seconds;
  }
  const spread::Counts before = balancer_->counts();
  balancer_->add_step(step_);
  if (balancer_->counts() == before) return;
  const double start = seconds_now();
  adopt(balancer_->counts());
  team_.finish();
  balancer_->add_move(seconds_now() - start);
}

void SpreadState::balance(double work) {
  if (!(work > 0 && std::isfinite(work))) {
    throw UsageError(fmt::format("the work of a step must be above 0, not {}", work));
  }
  place();
  if (balancer_ && has_launched_) end_step();
  has_launched_ = false;
  is_timed_ = balancer_ && balancer_->wants_time();
  if (is_timed_) compiled_before_step_ = team_.compile_seconds();
  timings_.clear();
  step_.work = work;
  step_.seconds = 0;
  std::ranges::fill(step_.busy, 0);
}

void SpreadState::expect_steps(std::int64_t steps) {
  if (steps < 0) throw UsageError(fmt::format("a job cannot have {} steps", steps));
  expected_steps_ = steps;
  if (balancer_) balancer_->expect_steps(steps);
}

void SpreadState::fix_shares(std::span<const double> weights) {
  const double total = std::reduce(weights.begin(), weights.end());
  if (weights.size() != done_.size() || !(total > 0 && std::isfinite(total)) ||
      std::ranges::min(weights) < 0) {
    throw UsageError(
        fmt::format("the shares need {} weights, one for each device: none below 0, and one above",
                    done_.size()));
  }
  weights_.assign(weights.begin(), weights.end());
  balancer_.reset();
  is_placed_ = false;
}

}  // namespace crosslane::detail
