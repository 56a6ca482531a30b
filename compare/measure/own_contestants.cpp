#include "compare/measure/own_contestants.hpp"

#include <fmt/format.h>

#include <optional>

#include "compare/measure/teamwork.hpp"
#include "compare/measure/tunables.hpp"
#include "compare/results/row.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool {
namespace {

/// Stops work that is on course to pass the limit.
class Forecast final : public compare::Progress {
 public:
  explicit Forecast(double limit) : limit_(limit) {}

  void report(double done, double total) override {
    constexpr double long_enough_to_judge = 0.2;
    const double elapsed = watch_.seconds();
    // What came before the first report, such as a copy of the input, happens only once.
    if (!first_) first_ = {elapsed, done};
    const double watched = elapsed - first_->seconds;
    if (done <= first_->done || (watched < long_enough_to_judge && elapsed < limit_)) return;
    const double expected = elapsed + watched * (total - done) / (done - first_->done);
    if (expected > limit_) {
      throw TimeLimitError(fmt::format("a step would take about {:.3g} s", expected));
    }
  }

 private:
  struct Report {
    double seconds;
    double done;
  };

  double limit_;
  Stopwatch watch_;
  std::optional<Report> first_;
};

/// Stops work that has passed the limit: a solver may end at any step, so no forecast holds.
class Deadline final : public compare::Progress {
 public:
  Deadline(const Team& team, double limit)
      : team_(team), limit_(limit), compiled_before_(team.compile_seconds()) {}

  [[nodiscard]] double seconds_without_compiling() const {
    return watch_.seconds() - (team_.compile_seconds() - compiled_before_);
  }

  void report(double /*done*/, double /*total*/) override {
    if (seconds_without_compiling() <= limit_) return;
    throw TimeLimitError(fmt::format("no solution within {:g} s", limit_));
  }

 private:
  const Team& team_;
  double limit_;
  double compiled_before_;
  Stopwatch watch_;
};

void report_kernels(const std::vector<CompiledKernel>& kernels, Row& row) {
  row.tunables = tunables_of(kernels);
  for (const CompiledKernel& kernel : kernels) {
    row.kernels.push_back({kernel.name, kernel.source, kernel.resources});
  }
}

std::vector<std::string> files_of(const std::vector<CompiledKernel>& kernels) {
  std::vector<std::string> files;
  for (const CompiledKernel& kernel : kernels)
    std::ranges::copy(kernel.files, std::back_inserter(files));
  return files;
}

class KernelContestant : public Contestant {
 public:
  /// One device is a team of one. `start` makes the run.
  KernelContestant(Team team, const std::function<std::unique_ptr<workloads::Run>()>& start,
                   std::function<void()> flush, double time_limit)
      : team_(std::move(team)),
        flush_(std::move(flush)),
        time_limit_(time_limit),
        compiled_before_(team_.compile_seconds()),
        run_(start()) {}

  [[nodiscard]] bool transfers() const override { return true; }
  void upload() override { finished(&workloads::Run::upload); }
  void poison() override { finished(&workloads::Run::poison); }
  void download() override { finished(&workloads::Run::download); }

  double timed_step() override {
    run_->restore();
    const std::size_t older = step_kernels_ ? 0 : team_.lead().compiled_kernels().size();
    flush_();
    const Event start = team_.lead().queue().record();
    run_->step();
    const double seconds = team_.lead().queue().record().seconds_since(start);
    if (!step_kernels_) {
      const std::vector<CompiledKernel> all = team_.lead().compiled_kernels();
      step_kernels_.emplace(all.begin() + std::min(older, all.size()), all.end());
    }
    return seconds;
  }

  [[nodiscard]] double compile_seconds() const override {
    return team_.compile_seconds() - compiled_before_;
  }

  void complete(Row& row) override {
    std::vector<CompiledKernel> kernels = team_.lead().compiled_kernels();
    std::erase_if(kernels, [](const auto& one) { return one.name == DeviceFlush::kernel_name; });
    report_kernels(kernels, row);
    if (const std::vector<Tunable> tuned = tuned_values(team_); !tuned.empty()) {
      row.notes.push_back(describe_tuned(tuned));
    }
    row.step_kernels = std::ssize(step_kernels());
    row.kernel_files = files_of(step_kernels());
    if (row.facts.iterative && row.status == Status::ok) time_solution(row);
  }

 protected:
  [[nodiscard]] workloads::Run& run() const { return *run_; }
  /// Those that the first step has compiled.
  [[nodiscard]] std::vector<CompiledKernel> step_kernels() const {
    return step_kernels_.value_or(std::vector<CompiledKernel>());
  }

 private:
  void finished(void (workloads::Run::*part)()) {
    (*run_.*part)();
    team_.finish();
  }

  void time_solution(Row& row) {
    Deadline deadline(team_, time_limit_ / 2);
    try {
      run_->solve(deadline);
    } catch (const TimeLimitError& error) {
      row.notes.emplace_back(error.what());
      return;
    }
    team_.finish();
    const double seconds = deadline.seconds_without_compiling();
    download();
    io::Warnings warnings;
    row.result = run_->result(warnings);
    if (row.result.failure.empty()) {
      row.solution_seconds = seconds;
    } else {
      row.notes.push_back("no solution: " + row.result.failure);
    }
  }

  Team team_;
  std::function<void()> flush_;
  double time_limit_;
  double compiled_before_;
  std::unique_ptr<workloads::Run> run_;
  std::optional<std::vector<CompiledKernel>> step_kernels_;
};

/// It shares its device with other models, so it reports only what its own steps do there.
class ModelContestant final : public KernelContestant {
 public:
  ModelContestant(std::unique_ptr<workloads::Run> started, const Device& device,
                  const DeviceFlush& flush)
      : KernelContestant(
            Team({device}, Ranks{}), [&] { return std::move(started); },
            [this, &flush] {
              flush.enqueue();
              before_step_ = work_counts(device_);
            },
            0),
        device_(device) {}

  double timed_step() override {
    const double seconds = KernelContestant::timed_step();
    step_work_ = work_counts(device_) - before_step_;
    return seconds;
  }

  void complete(Row& row) override {
    report_kernels(step_kernels(), row);
    row.kernel_files = files_of(step_kernels());
    row.step_work = step_work_;
  }

 private:
  Device device_;
  WorkCounts before_step_;
  std::optional<WorkCounts> step_work_;
};

/// Timed as the kernels are, but what it takes to prepare counts as its compiling.
class OwnPeerContestant final : public KernelContestant {
 public:
  OwnPeerContestant(workloads::Problem& problem, const std::string& name, const Device& device,
                    const DeviceFlush& flush, const Stopwatch& preparing = {})
      : KernelContestant(
            Team({device}, Ranks{}), [&] { return problem.start_peer(device, name); },
            [&flush] { flush.enqueue(); }, 0),
        preparing_seconds_(preparing.seconds() - KernelContestant::compile_seconds()) {}

  [[nodiscard]] double compile_seconds() const override {
    return KernelContestant::compile_seconds() + preparing_seconds_;
  }

  void complete(Row& /*row*/) override {}

 private:
  double preparing_seconds_;
};

class TeamContestant final : public KernelContestant {
 public:
  TeamContestant(const Team& team, std::unique_ptr<workloads::Run> started, double time_limit)
      : KernelContestant(
            team, [&] { return std::move(started); }, [this] { flush(); }, time_limit),
        spread_(*run().spread()),
        time_to_settle_(time_limit / 20) {
    for (const Device& device : spread_.team().devices()) flushes_.emplace_back(device);
  }

  /// The step that is checked comes next, and is to be shared like those that are timed.
  void poison() override {
    const Team& team = spread_.team();
    const Deadline clock(team, 0);
    spread_.expect_steps(std::numeric_limits<int>::max());
    for (int step = 0; step < most_steps_to_settle; ++step) {
      run().restore();
      run().step();
      team.finish();
      if (clock.seconds_without_compiling() > time_to_settle_) break;
    }
    spread_.balance();
    KernelContestant::poison();
  }

  void complete(Row& row) override {
    std::string text = "at the last step";
    const double rows = std::max<double>(spread_.rows().size(), 1);
    for (const Contribution& one : contributions_to(spread_)) {
      text += fmt::format(", {} had {:.1f}%", one.device, 100 * one.share.rows.size() / rows);
    }
    row.notes.push_back(text);
    spread_.expect_steps(0);
    KernelContestant::complete(row);
  }

 private:
  static constexpr int most_steps_to_settle = 100;

  /// Only the lead's clock is read, so no other device may start while the lead still flushes.
  void flush() {
    spread_.balance();
    const std::vector<Share> shares = spread_.shares();
    for (std::size_t d = 0; d < shares.size(); ++d) {
      if (!shares[d].rows.empty()) flushes_[d].enqueue();
    }
    if (!spread_.alone()) spread_.team().finish();
  }

  Spread spread_;
  double time_to_settle_;
  std::vector<DeviceFlush> flushes_;
};

class SerialContestant final : public Contestant {
 public:
  SerialContestant(workloads::Problem& problem, double time_limit)
      : problem_(problem), time_limit_(time_limit) {}

  double timed_step() override {
    problem_.restore();
    flush_.run();
    Forecast forecast(time_limit_);
    return seconds_for([&] { problem_.serial_step(forecast); });
  }

 private:
  workloads::Problem& problem_;
  double time_limit_;
  HostFlush flush_;
};

}  // namespace

std::unique_ptr<Contestant> start_kernels(workloads::Problem& problem, const Device& device,
                                          const DeviceFlush& flush, double time_limit) {
  return std::make_unique<KernelContestant>(
      Team({device}, Ranks{}), [&] { return problem.start(device); }, [&flush] { flush.enqueue(); },
      time_limit);
}

std::unique_ptr<Contestant> start_team(workloads::Problem& problem, const Team& team,
                                       double time_limit) {
  return std::make_unique<TeamContestant>(team, problem.start(team), time_limit);
}

std::unique_ptr<Contestant> start_model(std::unique_ptr<workloads::Run> run, const Device& device,
                                        const DeviceFlush& flush) {
  return std::make_unique<ModelContestant>(std::move(run), device, flush);
}

std::unique_ptr<Contestant> start_own_peer(workloads::Problem& problem, const std::string& name,
                                           const Device& device, const DeviceFlush& flush) {
  return std::make_unique<OwnPeerContestant>(problem, name, device, flush);
}

std::unique_ptr<Contestant> start_serial(workloads::Problem& problem, double time_limit) {
  return std::make_unique<SerialContestant>(problem, time_limit);
}

}  // namespace crosslane::tool
