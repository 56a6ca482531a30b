#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/ranks.hpp>
#include <crosslane/tuner.hpp>

#include <algorithm>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/commands/commands.hpp"
#include "compare/measure/teamwork.hpp"
#include "compare/measure/tuning.hpp"
#include "compare/report/json/json.hpp"
#include "compare/report/text/text.hpp"
#include "compare/results/split_list.hpp"

namespace crosslane::tool {
namespace {

std::string tally_of_trials(const TuneResult& result) {
  std::string text = fmt::format("{} candidates", result.trials.size());
  using enum TuneTrial::Status;
  for (const TuneTrial::Status status : {invalid, wrong, failed}) {
    const auto count = std::ranges::count(result.trials, status, &TuneTrial::status);
    if (count > 0) text += fmt::format(", {} {}", count, name_of(status));
  }
  return text + (result.out_of_time ? "; --time-limit left others untried" : "");
}

std::string tuning_text(const Tuning& tuning, const Settings& settings, const std::string& file) {
  const TuneResult& result = tuning.result;
  std::vector<Cells> lines{{fmt::format("{}, size {}, {}, on {}", tuning.workload,
                                        tuning.facts.size, tuning.facts.type, tuning.device)},
                           {"  defaults", format_seconds(result.default_seconds)}};
  if (result.trials.empty()) {
    const char* why = settings.device_options.math == Math::exact ? "exact math keeps the defaults"
                      : result.out_of_time ? "--time-limit left no time for a candidate"
                                           : "no kernel leaves a tunable open on this device";
    lines.push_back({"  tuned", fmt::format("nothing: {}", why)});
    return format_columns(lines, "ll");
  }
  if (result.tunables.empty()) {
    lines.push_back({"  tuned", "nothing beat the defaults beyond the noise"});
  } else {
    lines.push_back(
        {"  tuned", fmt::format("{}, {:.2f} times as fast", format_seconds(result.seconds),
                                result.default_seconds / result.seconds)});
    lines.push_back({"  with", describe_tunables(result.tunables)});
    lines.push_back({"  saved", result.saved ? "in " + file : "nowhere; --tune sets the values"});
  }
  lines.push_back({"  tried", tally_of_trials(result)});
  return format_columns(lines, "ll");
}

/// A candidate that is wrong or fails points to a fault in its kernel.
void warn_of_bad_trials(const Tuning& tuning) {
  for (const TuneTrial& trial : tuning.result.trials) {
    if (trial.status == TuneTrial::Status::timed || trial.status == TuneTrial::Status::invalid)
      continue;
    warn(fmt::format("{} on {} with {}: {}: {}", tuning.workload, tuning.device,
                     describe_tunables(trial.tunables), name_of(trial.status), trial.reason));
  }
}

}  // namespace

int tune_workloads(const Settings& settings) {
  if (Ranks::world().count() > 1 || names_team(settings.backend)) {
    throw UsageError("tune works on one device at a time; a team then uses each one's values");
  }
  const auto devices = split_list(settings.backend.empty() ? "auto" : settings.backend);
  if (std::ranges::count(devices, "") > 0) {
    throw UsageError("--backend has an empty name in its list");
  }
  for (const std::string& path : settings.request.files) require_rereadable(path);
  const std::string file = tuning_status().file;
  std::vector<Tuning> tunings;
  int code = exit_right;
  for (const workloads::Workload* workload : settings.workloads) {
    for (const std::string& device : devices) {
      const Tuning& tuning = tunings.emplace_back(tune_workload(*workload, device, settings));
      warn_of_bad_trials(tuning);
      code = std::max(code, tuning.exit_code);
      if (tuning.exit_code != exit_right) {
        say(fmt::format("{} on {}: {}", tuning.workload, tuning.device, tuning.reason));
      } else if (!settings.json) {
        print_out(tuning_text(tuning, settings, file));
      }
    }
  }
  if (settings.json) print_out(tune_json(tunings, file));
  return code;
}

}  // namespace crosslane::tool
