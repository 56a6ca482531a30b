#include "compare/measure/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/measure/child.hpp"
#include "compare/measure/searcher.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool {
namespace {

/// Follows one search through the processes that it takes.
class SearchWatch {
 public:
  SearchWatch(const workloads::Workload& workload, const std::string& device,
              const Settings& settings)
      : settings_(settings),
        device_name_(device),
        tuning_{.workload = workload.name, .device = device} {}

  Tuning finish() {
    // Another process is started only if the last one has ruled a candidate out.
    for (std::ptrdiff_t before = -1; before < ruled_out();) {
      before = ruled_out();
      if (follow_child()) break;
    }
    tuning_.result.trials = trials_;
    return tuning_;
  }

 private:
  [[nodiscard]] std::ptrdiff_t ruled_out() const {
    return std::ranges::count_if(trials_, [](const TuneTrial& trial) {
      return trial.status == TuneTrial::Status::wrong || trial.status == TuneTrial::Status::failed;
    });
  }

  [[nodiscard]] TunePlan plan() const {
    TunePlan next{settings_.time_limit - watch_.seconds()};
    if (!leaders_.empty()) next.leader = leaders_.back();
    for (const TuneTrial& trial : trials_) next.tried.push_back(trial.tunables);
    return next;
  }

  void record(const TuneTrial& trial) {
    std::erase_if(trials_, [&](const TuneTrial& old) { return old.tunables == trial.tunables; });
    trials_.push_back(trial);
    if (trial.status != TuneTrial::Status::timed) std::erase(leaders_, trial.tunables);
    show_status(fmt::format("tuning {} on {}: {} candidates in {:.0f} of at most {:g} s",
                            tuning_.workload, tuning_.device, trials_.size(), watch_.seconds(),
                            settings_.time_limit));
  }

  /// True if the search came to its end.
  bool follow_child() {
    Child child(searcher_arguments(tuning_.workload, device_name_, plan(), settings_));
    TuneCandidate running;
    double allowance = Message().seconds;
    while (std::optional<Message> message = child.receive(allowance)) {
      switch (message->kind) {
        case Message::Kind::working:
          running = message->tuning.tunables;
          allowance = message->seconds;
          break;
        case Message::Kind::row:
          tuning_.facts = message->row.facts;
          tuning_.device = message->row.device;
          break;
        case Message::Kind::trial:
          record(message->tuning.trials.at(0));
          if (!message->tuning.tunables.empty()) leaders_.push_back(message->tuning.tunables);
          break;
        case Message::Kind::tuned:
          tuning_ = {tuning_.workload, tuning_.facts, tuning_.device, message->tuning};
          return true;
        case Message::Kind::refusal: return give_up(message->exit_code, message->text);
        default: warn(message->text);
      }
    }
    const std::string fault = child.reap();
    const std::string reason = "its process " + (fault.empty() ? "ended without a result" : fault);
    if (!running.empty()) record({running, TuneTrial::Status::failed, 0, reason});
    return give_up(exit_device_failed, reason);
  }

  bool give_up(int exit_code, const std::string& reason) {
    tuning_.exit_code = exit_code;
    tuning_.reason = reason;
    return false;
  }

  const Settings& settings_;
  std::string device_name_;
  Stopwatch watch_;
  Tuning tuning_;
  std::vector<TuneTrial> trials_;
  /// Each was the best of its time, and is not known to be bad.
  std::vector<TuneCandidate> leaders_;
};

}  // namespace

Tuning tune_workload(const workloads::Workload& workload, const std::string& device,
                     const Settings& settings) {
  return SearchWatch(workload, device, settings).finish();
}

}  // namespace crosslane::tool
