#include "compare/measure/searcher.hpp"

#include <fmt/format.h>
#include <crosslane/library.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "compare/cli/command_line.hpp"
#include "compare/cli/exit_code.hpp"
#include "compare/measure/cache_flush.hpp"
#include "compare/measure/child.hpp"
#include "compare/measure/tunables.hpp"
#include "compare/results/split_list.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool {
namespace searcher {
namespace {

// The arguments: this flag, the workload, the device, the seconds, the leader, the number of tried
// candidates, each of those, and the user's command line.
constexpr std::string_view flag = "--searcher";
constexpr std::size_t first_tried = 6;

/// Seconds beyond the budget in which a driver starts and the defaults compile.
constexpr double allowance_for_defaults = 60;

std::string to_argument(const TuneCandidate& candidate) {
  std::string text;
  for (const auto& [name, value] : candidate) text += fmt::format("{}={}\n", name, value);
  return text;
}

TuneCandidate from_argument(const std::string& text) {
  TuneCandidate candidate;
  for (const std::string& line : split_list(text, '\n')) {
    const std::size_t equals = line.rfind('=');
    if (equals == std::string::npos) continue;
    candidate.push_back({line.substr(0, equals), std::stoi(line.substr(equals + 1))});
  }
  return candidate;
}

/// A problem's step, checked and timed as `compare` does it.
class StepJob final : public TuneJob {
 public:
  StepJob(workloads::Problem& problem, const Device& device, double budget)
      : problem_(problem),
        device_(device),
        flush_(device),
        run_(problem.start(device)),
        budget_(budget) {
    run_->upload();
  }

  void prepare(const TuneCandidate& candidate, bool checked) override {
    constexpr double least_allowance = 2;
    announce(candidate, candidate.empty()
                            ? budget_ + allowance_for_defaults
                            : std::max(budget_ / 4, least_allowance) + 3 * first_seconds_);
    since_prepared_ = {};
    if (checked) {
      device_.finish();
      problem_.poison();
      run_->poison();
    }
    run_->restore();
    if (!checked) flush_.enqueue();
  }

  void run() override { run_->step(); }

  std::string fault() override {
    run_->download();
    device_.finish();
    if (right_outputs_.empty()) first_seconds_ = since_prepared_.seconds();
    const std::uint64_t hash = problem_.output_hash();
    if (right_outputs_.contains(hash)) return {};
    announce(announced_, Message().seconds);
    const compare::Verdict verdict = problem_.check(compare::Rounding::defined);
    if (verdict.passed()) {
      right_outputs_.insert(hash);
      return {};
    }
    std::string reason =
        fmt::format("the error is {:.3g}, and the bound {:.3g}", verdict.error, verdict.bound);
    if (announced_.empty()) throw FindingError("the defaults' result is wrong: " + reason);
    return reason;
  }

  void judged(const TuneTrial& trial, bool leads) override {
    send_to_parent(
        {.kind = Message::Kind::trial,
         .tuning = {.tunables = leads ? trial.tunables : TuneCandidate(), .trials = {trial}}});
  }

 private:
  void announce(const TuneCandidate& candidate, double seconds) {
    announced_ = candidate;
    send_to_parent({.seconds = seconds, .tuning = {.tunables = candidate}});
  }

  workloads::Problem& problem_;
  const Device& device_;
  DeviceFlush flush_;
  std::unique_ptr<workloads::Run> run_;
  double budget_;
  TuneCandidate announced_;
  Stopwatch since_prepared_;
  /// Of the defaults' first run, with compiling.
  double first_seconds_ = 0;
  /// The hashes of outputs that have passed, which most candidates repeat.
  std::set<std::uint64_t> right_outputs_;
};

void search(const workloads::Workload& workload, const std::string& device_name, TunePlan plan,
            const Settings& settings) {
  const Stopwatch watch;
  io::Warnings warnings;
  workloads::Problem problem(workload, settings.request_for(workload, workloads::Goal::measure),
                             warnings);
  std::ranges::for_each(warnings, send_warning);
  const workloads::Facts& facts = problem.facts();
  if (facts.cost.bytes == 0) throw UsageError("no data: there is nothing to tune for");
  send_to_parent({.seconds = settings.time_limit + allowance_for_defaults});
  const Device device = Device::open(device_name, settings.device_options_for(facts));
  send_to_parent({.kind = Message::Kind::row, .row = {.facts = facts, .device = device.info().id}});

  StepJob job(problem, device, settings.time_limit);
  plan.seconds -= watch.seconds();
  const TuneResult result = crosslane::tune(device, job, plan);
  for (const std::string& name :
       unread_tunables(settings.device_options.tunables, tunables_of(device.compiled_kernels()))) {
    send_warning(fmt::format("no kernel of {} read the tunable '{}'", workload.name, name));
  }
  send_to_parent({.kind = Message::Kind::tuned, .tuning = result});
}

}  // namespace
}  // namespace searcher

std::vector<std::string> searcher_arguments(const std::string& workload, const std::string& device,
                                            const TunePlan& plan, const Settings& settings) {
  std::vector<std::string> arguments{
      std::string(searcher::flag),
      workload,
      device,
      fmt::to_string(std::llround(1000 * std::min(plan.seconds, 1e9))),
      searcher::to_argument(plan.leader),
      fmt::to_string(plan.tried.size())};
  std::ranges::transform(plan.tried, std::back_inserter(arguments), searcher::to_argument);
  arguments.insert(arguments.end(), settings.arguments.begin(), settings.arguments.end());
  return arguments;
}

bool is_searcher_call(const std::vector<std::string>& arguments) {
  return arguments.size() > searcher::first_tried && arguments[0] == searcher::flag;
}

int serve_as_searcher(const std::vector<std::string>& arguments,
                      std::span<const workloads::Workload> catalogue) {
  attach_to_parent();
  set_warning_handler(send_warning);
  try {
    TunePlan plan{static_cast<double>(std::stoll(arguments[3])) / 1000,
                  searcher::from_argument(arguments[4])};
    auto word = arguments.begin() + searcher::first_tried;
    while (plan.tried.size() < std::stoul(arguments[5])) {
      plan.tried.push_back(searcher::from_argument(*word++));
    }
    const Settings settings = parse_command_line({word, arguments.end()}, catalogue);
    searcher::search(settings.workload(arguments[1]), arguments[2], plan, settings);
  } catch (const std::exception& error) {
    send_refusal(error);
  }
  return exit_right;
}

}  // namespace crosslane::tool
