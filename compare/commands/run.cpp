#include <fmt/format.h>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/commands/commands.hpp"
#include "compare/commands/expectation.hpp"
#include "compare/commands/named_files.hpp"
#include "compare/measure/teamwork.hpp"
#include "compare/measure/tunables.hpp"
#include "compare/report/html/svg.hpp"
#include "compare/report/json/json.hpp"
#include "compare/report/text/text.hpp"
#include "compare/results/stopwatch.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::tool {
namespace {

class TerminalProgress final : public compare::Progress {
 public:
  void report(double done, double total) override {
    if (since_shown_.seconds() < 0.1) return;
    since_shown_ = {};
    show_status(fmt::format("{:.0f} of at most {:.0f}", done, total));
  }

 private:
  Stopwatch since_shown_;
};

void check_plot(const Settings& settings, const workloads::Workload& workload) {
  if (workload.plot.empty()) throw UsageError(fmt::format("{} has no --plot", workload.name));
  io::check_writable(settings.plot);
  static_cast<void>(io::choose_extension(settings.plot, {".svg"}));
}

/// A stage lasts until the last device of the last rank is done.
Seconds solve_timed(workloads::Run& run, const Team& team) {
  const auto finish = [&] {
    team.finish();
    static_cast<void>(team.ranks().gather(std::array{0}));
  };
  Seconds seconds;
  seconds.upload = seconds_for([&] {
    run.upload();
    finish();
  });
  TerminalProgress shown;
  compare::Progress unseen;
  const double compiled_before = team.compile_seconds();
  const Queue& queue = team.lead().queue();
  const Event start = queue.record();
  run.solve(team.ranks().index() == 0 ? shown : unseen);
  if (team.ranks().count() > 1) finish();
  const double with_compiling = queue.record().seconds_since(start);
  seconds.compile = team.compile_seconds();
  seconds.kernel = std::max(0.0, with_compiling - (seconds.compile - compiled_before));
  seconds.download = seconds_for([&] {
    run.download();
    finish();
  });
  return seconds;
}

std::string run_text(const Row& row, const std::vector<Contribution>& contributions) {
  const int ranks = contributions.empty() ? 1 : contributions.back().rank + 1;
  std::vector<Cells> lines{
      {fmt::format("{}, size {}, {}, on {}", row.workload, row.facts.size, row.facts.type,
                   ranks > 1 ? fmt::format("{} ranks", ranks) : row.device)}};
  for (const auto& [name, field] : row.result.fields) {
    lines.push_back({"  " + name, format_field(field)});
  }
  for (const auto& [rank, device, share] : contributions) {
    const std::string who = ranks > 1 ? fmt::format("  rank {}, {}", rank, device) : "  " + device;
    lines.push_back({who, share.done > 0 ? fmt::format("{:.3g}% of the work", 100 * share.done)
                                         : "none of the work"});
  }
  const Seconds& seconds = row.seconds;
  lines.push_back(
      {"  time", fmt::format("{}: compile {}, kernel {},", format_seconds(seconds.total()),
                             format_seconds(seconds.compile), format_seconds(seconds.kernel))});
  lines.push_back({"", fmt::format("upload {}, download {}", format_seconds(seconds.upload),
                                   format_seconds(seconds.download))});
  return format_columns(lines, "ll");
}

/// The lines that would be slow on a GPU, if the device counts them.
std::string slow_lines_text(const std::vector<LineCounts>& all) {
  const auto share = [](std::int64_t slow, std::int64_t total) {
    return slow == 0 ? std::string() : fmt::format("{} of {}", slow, total);
  };
  std::vector<Cells> lines{{"kernel", "line", "uncoalesced", "bank conflicts", "divergent"}};
  for (const LineCounts& counts : all) {
    if (counts.uncoalesced + counts.bank_conflicts + counts.divergent == 0) continue;
    const std::string file = counts.file.substr(counts.file.rfind('/') + 1);
    lines.push_back({counts.kernel, fmt::format("{}:{}", file, counts.line),
                     share(counts.uncoalesced, counts.global_accesses),
                     share(counts.bank_conflicts, counts.shared_accesses),
                     share(counts.divergent, counts.branches)});
  }
  return lines.size() == 1 ? std::string() : '\n' + format_columns(lines, "llrrr", 1);
}

/// The checks of the outputs, which only the first rank makes.
std::optional<Expectation> prepare_outputs(const Settings& settings, io::Warnings& warnings) {
  const workloads::Workload& workload = *settings.workloads[0];
  if (!settings.plot.empty()) check_plot(settings, workload);
  if (!settings.output.empty()) workloads::check_output(workload, settings.output);
  if (!settings.expected.empty())
    return std::make_optional<Expectation>(settings, workload, warnings);
  if (settings.expect_within) throw UsageError("--expect-within needs --expect");
  return std::nullopt;
}

int report_run(const Settings& settings, const Row& row, const Team& team,
               const std::vector<Contribution>& contributions) {
  std::vector<CompiledKernel> kernels;
  std::vector<LineCounts> lines;
  for (const Device& device : team.devices()) {
    std::ranges::move(device.compiled_kernels(), std::back_inserter(kernels));
    if (lines.empty()) lines = device.line_counts();
  }
  tool::warn_of_unread_tunables(settings.device_options.tunables, tunables_of(kernels));
  const std::vector<Tunable> tuned = tuned_values(team);
  if (!tuned.empty()) say(describe_tuned(tuned));

  const std::string text = run_text(row, contributions) + slow_lines_text(lines);
  if (writes_standard_output(settings)) {
    say(text);
  } else {
    print_out(settings.json ? run_json(row, lines, contributions, tuned) : text);
  }
  if (row.result.failure.empty()) return exit_right;
  say(row.result.failure);
  return exit_answer_is_no;
}

}  // namespace

int run_workload(const Settings& settings) {
  const workloads::Workload& workload = *settings.workloads[0];
  const Ranks ranks = Ranks::world();
  const bool is_first = ranks.index() == 0;
  const bool spreads = ranks.count() > 1 || names_team(settings.backend);
  if (spreads) require_spreadable(workload);
  require_same_request(ranks, settings);

  io::Warnings warnings;
  const auto say_warnings = [&] {
    gather_warnings(ranks, warnings);
    flush_warnings(warnings);
  };
  const std::optional<Expectation> expectation =
      is_first ? prepare_outputs(settings, warnings) : std::nullopt;
  const std::string checked_path =
      texts_of(ranks, expectation ? expectation->result_path() : "")[0];
  workloads::Request request = settings.request_for(workload, workloads::Goal::solve);
  if (request.output.empty()) request.output = checked_path;
  request.ranks = ranks;
  workloads::Problem problem(workload, request, warnings);
  say_warnings();
  Row row{workload.name, problem.facts()};
  require_agreement(ranks, row.facts.size + ", " + row.facts.type, "their input");

  const DeviceOptions options = settings.device_options_for(row.facts);
  const Team team = spreads ? Team::open(settings.backend, options, ranks)
                            : Team({Device::open(settings.backend, options)}, Ranks{});
  row.device = team.id();
  if (is_first && (settings.backend.empty() || settings.backend == "auto")) {
    say(fmt::format("chose {}, {}", row.device, team.lead().info().name));
  }
  const auto run = spreads ? problem.start(team) : problem.start(team.lead());
  row.seconds = solve_timed(*run, team);
  row.result = run->result(warnings);
  const std::vector<Contribution> contributions =
      spreads ? contributions_to(*run->spread()) : std::vector<Contribution>();

  if (!settings.output.empty() && row.result.has_output) problem.write(settings.output, warnings);
  if (!checked_path.empty() && row.result.has_output) {
    expectation ? expectation->check(problem, row.result) : problem.write(checked_path, warnings);
  }
  if (expectation && !row.result.has_output && row.result.failure.empty()) {
    row.result.failure = "there is no result to hold against " + settings.expected;
  }
  if (is_first && !settings.plot.empty()) io::write_file(settings.plot, svg_of(problem.plot()));
  say_warnings();
  return is_first ? report_run(settings, row, team, contributions) : exit_right;
}

}  // namespace crosslane::tool
