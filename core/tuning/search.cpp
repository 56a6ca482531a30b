#include "core/tuning/search.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

namespace crosslane::tuning {
namespace {

/// The least share of the time that a candidate must save: to take the lead, and to win.
constexpr double gain_to_lead = 0.01;
constexpr double gain_to_win = 0.02;
/// With fewer rounds, chance alone would win them all more than once in a hundred times.
constexpr int fewest_duel_rounds = 7;
constexpr int most_duel_rounds = 41;
constexpr int samples_of_a_candidate = 5;
constexpr double share_for_final = 0.1;
/// A space with no more candidates is searched in full.
constexpr double small_space = 64;

double median_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  return std::midpoint(samples[(samples.size() - 1) / 2], samples[samples.size() / 2]);
}

/// Two candidates, timed in turns so that drift hits them alike.
struct Duel {
  double holder = 0;
  double challenger = 0;
  int rounds = 0;
  int won = 0;

  /// A sign test at the level of 1%.
  [[nodiscard]] bool is_won_by(double gain) const {
    return challenger < holder * (1 - gain) && won >= rounds / 2.0 + 1.25 * std::sqrt(rounds);
  }
};

/// The candidates around one that has been tried.
class Neighbourhood {
 public:
  Neighbourhood(const std::map<std::string, Knob>& knobs, const std::set<Candidate>& tried)
      : knobs_(knobs), tried_(tried) {}

  [[nodiscard]] std::optional<Candidate> nearest_untried(const Candidate& centre) const {
    for (int distance = 1; distance < longest_list(); ++distance) {
      for (const Named& knob : knobs_) {
        if (auto found = untried(moves(centre, knob, distance))) return found;
      }
    }
    // A constraint, or a budget such as the registers, may bar each of two moves alone.
    for (const Named& first : knobs_) {
      for (const Named& second : knobs_) {
        if (first.first >= second.first || first.second.kernel != second.second.kernel) continue;
        for (const Candidate& moved : moves(centre, first, 1)) {
          if (auto found = untried(moves(moved, second, 1))) return found;
        }
      }
    }
    return untried(whole_if_small());
  }

 private:
  using Named = std::pair<const std::string, Knob>;

  static Candidate with(Candidate candidate, const Named& knob, int value) {
    std::erase_if(candidate, [&](const Tunable& tunable) { return tunable.name == knob.first; });
    if (value != knob.second.usual) candidate.push_back({knob.first, value});
    std::ranges::sort(candidate);
    return candidate;
  }

  static std::vector<Candidate> moves(const Candidate& centre, const Named& knob, int distance) {
    const std::vector<int>& values = knob.second.values;
    const auto set = std::ranges::find(centre, knob.first, &Tunable::name);
    const int present = set != centre.end() ? set->value : knob.second.usual;
    const auto place = std::ranges::lower_bound(values, present) - values.begin();
    std::vector<Candidate> moved;
    for (const auto to : {place + distance, place - distance}) {
      if (to >= 0 && to < std::ssize(values)) moved.push_back(with(centre, knob, values[to]));
    }
    return moved;
  }

  [[nodiscard]] int longest_list() const {
    std::size_t longest = 0;
    for (const Named& knob : knobs_) longest = std::max(longest, knob.second.values.size());
    return static_cast<int>(longest);
  }

  [[nodiscard]] std::vector<Candidate> whole_if_small() const {
    std::vector<Candidate> all(1);
    for (const Named& knob : knobs_) {
      if (all.size() * knob.second.values.size() > small_space) return {};
      for (const Candidate& partial : std::exchange(all, {})) {
        for (const int value : knob.second.values) all.push_back(with(partial, knob, value));
      }
    }
    return all;
  }

  [[nodiscard]] std::optional<Candidate> untried(const std::vector<Candidate>& candidates) const {
    for (const Candidate& candidate : candidates) {
      if (!tried_.contains(candidate)) return candidate;
    }
    return {};
  }

  const std::map<std::string, Knob>& knobs_;
  const std::set<Candidate>& tried_;
};

class Climb {
 public:
  Climb(Bench& bench, const TunePlan& plan)
      : bench_(bench), plan_(plan), tried_(plan.tried.begin(), plan.tried.end()) {}

  TuneResult run() {
    const Candidate remembered = start_with_defaults();
    if (knobs_.empty()) return result_;
    if (!plan_.leader.empty()) attempt(plan_.leader);
    const Neighbourhood around(knobs_, tried_);
    while (auto next = tried_.contains(remembered) ? around.nearest_untried(leader_) : remembered) {
      result_.out_of_time = !has_time_for_another();
      if (result_.out_of_time) break;
      attempt(*next);
    }
    if (!leader_.empty()) hold_final();
    return result_;
  }

 private:
  Candidate start_with_defaults() {
    const double start = bench_.elapsed();
    Probe probe = bench_.probe({});
    if (!probe.fault.empty()) {
      throw UsageError("with the default tunables, the job's result is wrong: " + probe.fault);
    }
    knobs_ = std::move(probe.knobs);
    tried_.insert(Candidate());
    const double probed = bench_.elapsed();
    std::vector<double> samples;
    do {
      samples.push_back(bench_.time({}));
      run_cost_ = (bench_.elapsed() - probed) / samples.size();
    } while (std::ssize(samples) < samples_of_a_candidate && runs_are_cheap());
    result_.seconds = result_.default_seconds = leader_seconds_ = median_of(samples);
    if (const std::string fault = bench_.probe({}).fault; !fault.empty()) {
      throw UsageError("with the default tunables, the job's result does not repeat: " + fault +
                       "; all that a run changes of its own input must be restored");
    }
    attempt_costs_.push_back((bench_.elapsed() - start) / 2);
    return probe.remembered;
  }

  [[nodiscard]] bool runs_are_cheap() const { return run_cost_ < plan_.seconds / 200; }

  [[nodiscard]] int final_rounds() const {
    const double affordable = share_for_final * plan_.seconds / (2 * std::max(run_cost_, 1e-9));
    return static_cast<int>(std::clamp<double>(affordable, fewest_duel_rounds, most_duel_rounds));
  }

  [[nodiscard]] bool has_time_for_another() const {
    const double final_cost = (2 * final_rounds() + 1) * run_cost_;
    return bench_.elapsed() + 2 * median_of(attempt_costs_) + final_cost < plan_.seconds;
  }

  Duel duel(const Candidate& holder, const Candidate& challenger, int rounds) {
    std::vector<double> held(rounds), challenged(rounds);
    int won = 0;
    for (int round = 0; round < rounds; ++round) {
      if (round % 2 == 0) held[round] = bench_.time(holder);
      challenged[round] = bench_.time(challenger);
      if (round % 2 == 1) held[round] = bench_.time(holder);
      won += challenged[round] < held[round] ? 1 : 0;
    }
    return {median_of(held), median_of(challenged), rounds, won};
  }

  /// Times a right candidate, and says whether it takes the lead.
  bool challenge(TuneTrial& trial) {
    constexpr double hopeless = 1.5;
    std::vector<double> samples;
    do {
      samples.push_back(bench_.time(trial.tunables));
    } while (std::ssize(samples) < samples_of_a_candidate && runs_are_cheap() &&
             std::ranges::min(samples) < leader_seconds_ * (samples.size() > 1 ? hopeless : 10));
    trial.seconds = median_of(samples);
    if (!runs_are_cheap()) return trial.seconds < leader_seconds_ * (1 - gain_to_win);
    if (std::ranges::min(samples) >= leader_seconds_) return false;
    const Duel outcome = duel(leader_, trial.tunables, fewest_duel_rounds);
    leader_seconds_ = outcome.holder;
    trial.seconds = outcome.challenger;
    // A wrong step here costs little, since the final decides.
    return outcome.challenger < outcome.holder * (1 - gain_to_lead) &&
           outcome.won >= outcome.rounds - 1;
  }

  void attempt(const Candidate& candidate) {
    using Status = TuneTrial::Status;
    tried_.insert(candidate);
    const double start = bench_.elapsed();
    TuneTrial trial{.tunables = candidate};
    bool leads = false;
    try {
      Probe probe = bench_.probe(candidate);
      if (!probe.fault.empty()) throw FindingError(probe.fault);
      leads = challenge(trial);
      // Some tunables are read only where others have certain values.
      if (leads) knobs_.merge(probe.knobs);
    } catch (const FindingError& error) {
      trial = {candidate, Status::wrong, 0, error.what()};
    } catch (const UsageError& error) {
      trial = {candidate, Status::invalid, 0, error.what()};
    } catch (const std::exception& error) {
      trial = {candidate, Status::failed, 0, error.what()};
    }
    if (leads) {
      leader_ = candidate;
      leader_seconds_ = trial.seconds;
    }
    bench_.judged(result_.trials.emplace_back(trial), leads);
    if (trial.status == Status::invalid) return;
    if (trial.status != Status::timed) require_undamaged(candidate);
    attempt_costs_.push_back(bench_.elapsed() - start);
  }

  /// A bad candidate may have written where it should not, or left the device unusable.
  void require_undamaged(const Candidate& suspect) {
    const std::string fault = bench_.probe({}).fault;
    if (fault.empty()) return;
    throw UsageError(fmt::format("after the job ran with {}, the defaults' result is wrong: {}",
                                 describe_tunables(suspect), fault));
  }

  /// The leader was picked for its good times, so only fresh ones can show that it wins.
  void hold_final() {
    const Duel outcome = duel({}, leader_, final_rounds());
    result_.seconds = result_.default_seconds = outcome.holder;
    if (!outcome.is_won_by(gain_to_win)) return;
    if (const std::string fault = bench_.probe(leader_).fault; !fault.empty()) {
      TuneTrial& trial = *std::ranges::find(result_.trials, leader_, &TuneTrial::tunables);
      trial = {leader_, TuneTrial::Status::wrong, 0, fault};
      return bench_.judged(trial, false);
    }
    result_.tunables = leader_;
    result_.seconds = outcome.challenger;
  }

  Bench& bench_;
  const TunePlan& plan_;
  std::map<std::string, Knob> knobs_;
  std::set<Candidate> tried_;
  Candidate leader_;
  double leader_seconds_ = 0;
  /// The host's seconds for one timed run, and for each candidate that was compiled.
  double run_cost_ = 0;
  std::vector<double> attempt_costs_;
  TuneResult result_;
};

}  // namespace

TuneResult search(Bench& bench, const TunePlan& plan) { return Climb(bench, plan).run(); }

}  // namespace crosslane::tuning

std::string crosslane::describe_tunables(const std::vector<Tunable>& tunables) {
  std::string text;
  for (const auto& [name, value] : tunables) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  }
  return text;
}
