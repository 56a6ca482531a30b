#include <fmt/format.h>

#include <filesystem>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/stated_input.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/commands/commands.hpp"
#include "compare/report/html/page.hpp"
#include "compare/report/json/json.hpp"
#include "compare/report/text/difference_table.hpp"
#include "compare/results/difference.hpp"
#include "compare/results/private_names.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::tool {
namespace {

SavedComparison read_run(const std::string& path, std::span<const workloads::Workload> catalogue) {
  SavedComparison run = read_comparison(path);
  for (const Row& row : run.rows) {
    if (run.arguments.empty() || run.stated_inputs.contains(row.workload)) continue;
    run.stated_inputs[row.workload] = stated_input(run.arguments, row.workload, catalogue);
  }
  return run;
}

}  // namespace

int write_report(const Settings& settings, std::span<const workloads::Workload> catalogue) {
  if (settings.request.files.empty() || settings.output.empty()) {
    throw UsageError("report takes saved comparisons and a page: RUN.json... -o FILE.html");
  }
  static_cast<void>(io::choose_extension(settings.output, {".html", ".htm"}));
  std::vector<SavedComparison> runs;
  for (const std::string& path : settings.request.files) {
    SavedComparison& run = runs.emplace_back(read_run(path, catalogue));
    if (settings.full_names) continue;
    remove_private_names(run, run.arguments);
    run.file = std::filesystem::path(path).filename();
  }
  io::write_file(settings.output, page_of(runs));
  if (settings.json) print_out(report_json(settings));
  return exit_right;
}

int diff_comparisons(const Settings& settings, std::span<const workloads::Workload> catalogue) {
  const std::vector<std::string>& files = settings.request.files;
  if (files.size() != 2) throw UsageError("diff takes two saved comparisons: OLD.json NEW.json");
  SavedComparison before = read_run(files[0], catalogue);
  SavedComparison after = read_run(files[1], catalogue);
  // Rows match whether or not their varied files were saved with folders.
  for (SavedComparison* run : {&before, &after}) remove_private_names(*run, run->arguments);
  const Difference difference = difference_of(before, after, settings.tolerance);
  for (const std::string& warning : difference.warnings) warn(warning);
  print_out(settings.json ? difference_json(difference) : difference_table(difference));
  // Otherwise a job that guards against slow-downs would pass without having looked at any.
  if (difference.count(Change::removed) == before.rows.size()) {
    throw UsageError(fmt::format("{} and {} have no row in common", files[0], files[1]));
  }
  return difference.regressed() ? exit_answer_is_no : exit_right;
}

}  // namespace crosslane::tool
