#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <set>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/interruption.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/commands/commands.hpp"
#include "compare/commands/named_files.hpp"
#include "compare/measure/campaign.hpp"
#include "compare/measure/teamwork.hpp"
#include "compare/measure/tunables.hpp"
#include "compare/program/measure_program.hpp"
#include "compare/report/html/page.hpp"
#include "compare/report/json/json.hpp"
#include "compare/report/text/comparison_table.hpp"
#include "compare/report/text/csv.hpp"
#include "compare/report/text/pairing_table.hpp"
#include "compare/report/text/verdicts.hpp"
#include "compare/results/portability.hpp"
#include "compare/results/private_names.hpp"
#include "compare/results/standings.hpp"
#include "compare/survey/rows.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::tool {
namespace {

/// Saves and prints. Returns false if an output failed, which does not cost the others.
bool deliver(const Comparison& comparison, const Settings& settings) {
  Comparison saved = comparison;
  Settings stated = settings;
  if (!settings.full_names) remove_private_names(saved, stated.arguments);
  bool delivered = true;
  const auto save = [&](const std::string& path, const std::function<std::string()>& contents) {
    try {
      if (!path.empty()) io::write_file(path, contents());
    } catch (const UsageError& error) {
      say(error.what());
      delivered = false;
    }
  };
  save(settings.csv, [&] { return comparison_csv(saved); });
  const bool is_survey = settings.command == Command::survey;
  save(settings.report, [&] {
    if (is_survey) return survey_page(saved, stated);
    // By way of the document, so that this page is the one that `report` would make of it.
    return page_of({parse_comparison(compare_json(saved, stated), "")});
  });
  if (writes_standard_output(settings)) return delivered;
  print_out(settings.json ? (is_survey ? survey_json : compare_json)(saved, stated)
                          : (is_survey ? survey_table : comparison_table)(
                                comparison, settings.device_options.math, settings.wide));
  if (settings.plain && !settings.json) print_out(pairing_table(pairings_of(comparison)));
  return delivered;
}

/// Leaves out the last input if a device never had its turn at it.
std::span<const Row> rows_to_judge(const Comparison& comparison) {
  const std::span<const Row> rows = comparison.rows;
  if (rows.empty()) return rows;
  const std::span<const Row> last = blocks_of(rows).back();
  const bool whole = std::ranges::all_of(comparison.machine.devices.devices, [&](const auto& info) {
    return std::ranges::count(last, info.id, &Row::device) > 0;
  });
  return whole ? rows : rows.first(rows.size() - last.size());
}

void warn_of_unread_tunables(const std::vector<Row>& rows, const Settings& settings) {
  std::vector<Tunable> read;
  for (const Row& row : rows) read.insert(read.end(), row.tunables.begin(), row.tunables.end());
  const DeviceOptions& options =
      settings.variants.empty() ? settings.device_options : settings.variants[0].device_options;
  tool::warn_of_unread_tunables(options.tunables, read);
}

/// Also says what is wrong with each bad row.
int exit_code_of(const std::vector<Row>& rows, const Settings& settings) {
  const bool nothing_fitted = std::ranges::all_of(rows, &Row::out_of_memory);
  const bool no_run_ended =
      !settings.program_words.empty() && std::ranges::count(rows, Status::ok, &Row::status) == 0;
  int code = exit_right;
  std::set<std::pair<std::string, std::string>> told;
  for (const Row& row : rows) {
    const bool bad = row.status == Status::wrong || row.status == Status::failed ||
                     (row.status == Status::timeout && no_run_ended);
    const bool named_but_unused =
        row.status == Status::unavailable && row.peer.empty() && !settings.backend.empty();
    if (!bad && !named_but_unused) continue;
    // A program's kernel is wrong for the same reason as the program.
    if (row.launches && !told.emplace(row.device, row.reason).second) continue;
    const std::string version = version_name(row);
    say(fmt::format("{}{}{} on {}{}{}: {}: {}", row.workload, row.varied.empty() ? "" : " at ",
                    describe_point(row.varied), row.device, version.empty() ? "" : ", ", version,
                    name_of(row.status), row.reason));
    code = std::max(code, bad && !nothing_fitted ? exit_answer_is_no : exit_device_failed);
  }
  return code;
}

}  // namespace

void require_rereadable(const std::string& path) {
  struct stat file{};
  if (path != "-" &&
      (stat(path.c_str(), &file) != 0 || S_ISREG(file.st_mode) || S_ISDIR(file.st_mode))) {
    return;
  }
  throw UsageError(fmt::format(
      "{}: the input is read once for each device, so save this stream to a file", path));
}

int compare_devices(const Settings& settings) {
  if (Ranks::world().count() > 1) {
    throw UsageError("compare works in one process; it is `run` that spreads over ranks");
  }
  if (settings.command == Command::survey && names_team(settings.backend)) {
    throw UsageError("survey takes one device at a time; list them with commas");
  }
  const bool is_program = !settings.program_words.empty();
  if (is_program && names_team(settings.backend)) {
    throw UsageError("a program is compared on one device at a time; list them with commas");
  }
  for (const workloads::Workload* workload : settings.workloads) {
    if (names_team(settings.backend)) require_spreadable(*workload);
  }
  std::ranges::for_each(settings.request.files, require_rereadable);
  if (!settings.csv.empty()) io::check_writable(settings.csv);
  if (!settings.report.empty()) {
    io::check_writable(settings.report);
    static_cast<void>(io::choose_extension(settings.report, {".html", ".htm"}));
  }

  defer_interruption();
  Comparison comparison;
  std::exception_ptr refusal;
  std::vector<Conclusion> on_program;
  try {
    if (is_program) {
      on_program = programs::measure_program(settings, comparison);
    } else {
      measure_comparison(settings, comparison);
    }
  } catch (const std::exception&) {
    refusal = std::current_exception();
  }
  comparison.interrupted = was_interrupted() || refusal;
  if (settings.command == Command::compare) {
    comparison.verdicts = verdicts_of(is_program ? comparison.rows : rows_to_judge(comparison));
    std::ranges::move(on_program, std::back_inserter(comparison.verdicts));
    comparison.portability = portability_of(comparison);
  }
  if (!comparison.interrupted) warn_of_unread_tunables(comparison.rows, settings);

  const bool delivered = comparison.rows.empty() || deliver(comparison, settings);
  const int code = exit_code_of(comparison.rows, settings);
  if (was_interrupted()) {
    say("interrupted");
    return exit_interrupted;
  }
  if (refusal) std::rethrow_exception(refusal);
  return delivered ? code : exit_bad_usage;
}

}  // namespace crosslane::tool
