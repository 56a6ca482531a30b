#include <crosslane/tune_job.hpp>

#include "core/runtime/state.hpp"
#include "core/tuning/search.hpp"

#include <algorithm>
#include <chrono>

namespace crosslane::tuning {
namespace {

class DeviceBench final : public Bench {
 public:
  DeviceBench(const Device& device, TuneJob& job)
      : device_(device), state_(*detail::state_of(device)), job_(job), search_(state_.tuning) {}

  Probe probe(const Candidate& candidate) override {
    job_.prepare(candidate, true);
    const runtime::Trial& trial = run(candidate);
    device_.finish();
    Probe probe{.fault = job_.fault(), .remembered = state_.tuning.remembered(trial)};
    if (candidate.empty()) remembered_ = probe.remembered;
    for (const auto& [key, site] : trial.sites) {
      const std::string& kernel = site.entry.kernel_name;
      for (const trace::OpenTunable& open : site.open) {
        const Knob fresh{kernel, open.usual, {open.usual}};
        std::vector<int>& values =
            probe.knobs.try_emplace(kernel + '.' + open.name, fresh).first->second.values;
        values.insert(values.end(), open.candidates.begin(), open.candidates.end());
        std::ranges::sort(values);
        values.erase(std::unique(values.begin(), values.end()), values.end());
      }
    }
    return probe;
  }

  double time(const Candidate& candidate) override {
    job_.prepare(candidate, false);
    // The job may use other queues than the one that has prepared it.
    if (has_several_queues()) device_.finish();
    const double compiled_before = device_.compile_seconds();
    const Event start = device_.queue().record();
    run(candidate);
    if (has_several_queues()) device_.finish();
    const double seconds = device_.queue().record().seconds_since(start);
    // A job that makes its kernels anew loads them in each run.
    return std::max(seconds - (device_.compile_seconds() - compiled_before), 0.0);
  }

  double elapsed() override {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void judged(const TuneTrial& trial, bool leads) override { job_.judged(trial, leads); }

  /// An earlier result goes only if there is a better one, or if it has had its turn and lost.
  void remember(TuneResult& result, const TunePlan& plan) {
    const bool lost = std::ranges::count(result.trials, remembered_, &TuneTrial::tunables) > 0 ||
                      std::ranges::count(plan.tried, remembered_) > 0;
    const bool renews = remembered_.empty() && state_.tuning.renews(trials_[{}]);
    if (result.tunables.empty() && !lost && !renews) return;
    std::vector<runtime::TuningEntry> changes;
    for (const auto& [key, site] : trials_[result.tunables].sites) changes.push_back(site.entry);
    result.saved = state_.tuning.remember(changes) && !result.tunables.empty();
  }

 private:
  const runtime::Trial& run(const Candidate& candidate) {
    runtime::Trial& trial = trials_[candidate];
    if (trial.values.empty()) trial.values = candidate;
    search_.run(trial, [&] { job_.run(); });
    return trial;
  }

  [[nodiscard]] bool has_several_queues() const {
    const std::scoped_lock lock(state_.queues_mutex);
    return state_.queues.size() > 1;
  }

  const Device& device_;
  detail::DeviceState& state_;
  TuneJob& job_;
  runtime::Selector::Search search_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::map<Candidate, runtime::Trial> trials_;
  Candidate remembered_;
};

}  // namespace
}  // namespace crosslane::tuning

crosslane::TuneResult crosslane::tune(const Device& device, TuneJob& job, const TunePlan& plan) {
  tuning::DeviceBench bench(device, job);
  TuneResult result = search(bench, plan);
  bench.remember(result, plan);
  return result;
}
