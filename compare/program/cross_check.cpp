#include "compare/program/cross_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compare/cli/terminal.hpp"
#include "compare/program/culprit.hpp"

namespace crosslane::tool::programs {
namespace {

using observation::Purpose;
using observation::Snapshot;

/// The reads of two runs, which must outlive it.
class Reads {
 public:
  Reads(const Observations& expected, const Observations& found, Tolerance tolerance)
      : expected_(expected), found_(found), matches_(match_snapshots(expected, found, tolerance)) {}

  [[nodiscard]] bool any_compared() const {
    return std::ranges::any_of(matches_, [](const Match& match) { return match.found != nullptr; });
  }
  [[nodiscard]] bool differ() const { return first_bad() < matches_.size(); }

  [[nodiscard]] compare::Verdict verdict() const {
    Deviation worst;
    for (const Match& match : matches_) {
      if (match.found != nullptr && match.deviation.is_wider_than(worst)) worst = match.deviation;
    }
    return {worst.error, worst.bound};
  }

  /// Of both runs. Wrapped memory does not count, as the program need not have looked at it.
  [[nodiscard]] std::int64_t without_counterpart() const {
    const auto is_read = [](const Snapshot& one) { return one.what == Snapshot::Of::read ? 1 : 0; };
    std::int64_t alone = 0;
    for (const Snapshot& one : found_.snapshots) alone += is_read(one);
    for (std::size_t k = 0; k < matches_.size(); ++k) {
      alone += matches_[k].found != nullptr ? -is_read(*matches_[k].found)
                                            : is_read(expected_.snapshots[k]);
    }
    return alone;
  }

  /// For two runs on one device. What is made of a result that varies, as a sum of atomic additions
  /// does, is no change of input.
  [[nodiscard]] bool have_other_inputs() const {
    if (expected_.inputs == found_.inputs) return false;
    for (std::size_t k = 0; k < matches_.size(); ++k) {
      const Snapshot& one = expected_.snapshots[k];
      const Snapshot* other = matches_[k].found;
      if (other == nullptr) return true;
      if (other->hash != one.hash) return other->inputs != one.inputs;
    }
    return matches_.empty();
  }

  /// These three need reads that `differ`.
  [[nodiscard]] bool may_be_rounding() const { return expected_.snapshots[first_bad()].from_reals; }
  [[nodiscard]] std::string last_kernel() const {
    return found_.name_of(matches_[first_bad()].found->writer.kernel);
  }
  [[nodiscard]] std::string first_difference() const {
    const Match& match = matches_[first_bad()];
    return describe_deviation(match.deviation, expected_.snapshots[first_bad()], *match.found);
  }

 private:
  [[nodiscard]] std::size_t first_bad() const {
    return std::ranges::find_if(matches_, &Match::differs) - matches_.begin();
  }

  const Observations& expected_;
  const Observations& found_;
  std::vector<Match> matches_;
};

class Examiner {
 public:
  Examiner(std::vector<Entrant*> entrants, Runner& runner, const Settings& settings)
      : entrants_(std::move(entrants)),
        first_(*entrants_[0]),
        runner_(runner),
        is_exact_(settings.device_options.math == Math::exact),
        tolerance_(is_exact_ ? settings.expect_within.value_or(0) : settings.expect_within) {}

  std::string examine() {
    // It comes last, so that it sees a clock that has moved on for any of the others.
    show_status("checking that the program repeats itself on " + first_.device);
    const Outcome again = runner_.run(runner_.request_for(Purpose::check, first_.device));
    const Reads repeated(first_.checked, again, tolerance_);
    if (again.is_ok() && repeated.have_other_inputs()) {
      const std::string finding =
          "the program's input changes from run to run, so its results cannot be checked; give it "
          "a fixed seed, and files that it does not change";
      warn(finding);
      return leave_unchecked(finding);
    }
    if (again.is_ok() && repeated.differ()) {
      is_repeatable_ = false;
      first_.notes.push_back(fmt::format(
          "with the same input, what the program reads back of kernel \"{}\" changes from run to "
          "run on {}: it may have a race, which the backend check finds, or depend on the order of "
          "atomic operations",
          repeated.last_kernel(), first_.device));
      warn(first_.notes.back());
    }
    if (first_.checked.snapshots.empty())
      return leave_unchecked("the program reads nothing back, so its results are not checked");
    if (entrants_.size() == 1)
      return leave_unchecked(
          "there is no second run on another device to check the results against");
    for (Entrant* other : std::span(entrants_).subspan(1)) judge(*other);
    return fmt::format("what it reads back is held against that on {}, within {}", first_.device,
                       stated_tolerance());
  }

 private:
  std::string leave_unchecked(const std::string& why) {
    for (Entrant* entrant : entrants_) entrant->notes.push_back(why);
    return why;
  }

  [[nodiscard]] std::string stated_tolerance() const {
    if (tolerance_) return fmt::format("{:g}", *tolerance_);
    std::set<std::string> bounds;
    for (const Snapshot& read : first_.checked.snapshots) {
      for (const observation::Series& series : read.series) {
        const double bound = bound_for(series.type, {});
        bounds.insert(bound == 0 ? "no error in integers"
                                 : fmt::format("{:g} in {}", bound, builder::name_of(series.type)));
      }
    }
    return fmt::to_string(fmt::join(bounds, " and "));
  }

  void judge(Entrant& other) {
    const Reads reads(first_.checked, other.checked, tolerance_);
    if (!reads.any_compared()) {
      other.notes.push_back(
          fmt::format("its results are not checked, since it reads back nothing like that on {}",
                      first_.device));
      return;
    }
    other.verdict = reads.verdict();
    if (!first_.verdict) first_.verdict = {0, other.verdict->bound};
    if (first_.checked.is_cut_short || other.checked.is_cut_short)
      other.notes.emplace_back(
          "it reads back so often that not all of the later reads are checked");
    if (const std::int64_t alone = reads.without_counterpart(); alone > 0) {
      other.notes.push_back(fmt::format(
          "it reads back other sizes or more or less often than on {}; reads left unchecked: {}",
          first_.device, alone));
    }
    if (!reads.differ()) return;
    show_status(fmt::format("finding out why {} differs from {}", other.device, first_.device));
    if (reads.may_be_rounding() && agrees_under_exact_math(other)) {
      other.notes.push_back(fmt::format(
          "rounding makes what it reads back of kernel \"{}\" differ from that on {}: {}. Under "
          "exact math the two agree",
          reads.last_kernel(), first_.device, reads.first_difference()));
      return;
    }
    blame(other, reads);
  }

  /// A solver's last residual, or a chaotic orbit, is beyond any tolerance on a sound device.
  bool agrees_under_exact_math(const Entrant& other) {
    if (is_exact_ || tolerance_ || !is_repeatable_) return false;
    const auto run_on = [&](const std::string& device) {
      observation::Request request = runner_.request_for(Purpose::check, device);
      request.math = Math::exact;
      return runner_.run(request);
    };
    if (!exact_) exact_ = run_on(first_.device);
    if (!exact_->is_ok()) return false;
    const Outcome found = run_on(other.device);
    const Reads reads(*exact_, found, {});
    return found.is_ok() && reads.any_compared() && !reads.differ();
  }

  void blame(Entrant& other, const Reads& reads) {
    const auto culprit =
        find_culprit(runner_, first_.checked, first_.device, other.device, tolerance_);
    other.culprit = culprit ? culprit->kernel : reads.last_kernel();
    const std::string finding =
        culprit ? fmt::format(
                      "kernel \"{}\" is the first whose output differs from that on {}: after its "
                      "launch {}, in buffer argument {}, {}",
                      culprit->kernel, first_.device, culprit->writer.launch + 1,
                      culprit->writer.argument + 1, culprit->difference)
                : fmt::format(
                      "what the program reads back of kernel \"{}\" differs from that on {}: {}",
                      other.culprit, first_.device, reads.first_difference());
    other.difference =
        fmt::format("{}. What is read back has an error of {:.3g}, and the tolerance is {:g}",
                    finding, other.verdict->error, other.verdict->bound);
  }

  std::vector<Entrant*> entrants_;
  Entrant& first_;
  Runner& runner_;
  bool is_exact_;
  Tolerance tolerance_;
  bool is_repeatable_ = true;
  std::optional<Outcome> exact_;
};

}  // namespace

std::string cross_check(std::vector<Entrant>& entrants, Runner& runner, const Settings& settings) {
  std::vector<Entrant*> finishers;
  for (Entrant& entrant : entrants) {
    if (entrant.checked.is_ok()) finishers.push_back(&entrant);
  }
  return finishers.empty() ? "" : Examiner(std::move(finishers), runner, settings).examine();
}

}  // namespace crosslane::tool::programs
