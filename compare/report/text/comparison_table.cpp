#include "compare/report/text/comparison_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compare/cli/program.hpp"
#include "compare/cli/settings.hpp"
#include "compare/report/text/text.hpp"
#include "compare/results/standings.hpp"
#include "compare/survey/rows.hpp"

namespace crosslane::tool {
namespace {

class Footnotes {
 public:
  /// The mark that stands for `note`.
  std::string mark(const std::string& note) {
    if (std::ranges::count(notes_, note) == 0) notes_.push_back(note);
    return fmt::format("[{}]", std::ranges::find(notes_, note) - notes_.begin() + 1);
  }

  [[nodiscard]] std::string text() const {
    std::string result;
    for (std::size_t i = 0; i < notes_.size(); ++i) {
      result += fmt::format("[{}] {}\n", i + 1, notes_[i]);
    }
    return result;
  }

 private:
  std::vector<std::string> notes_;
};

std::string machine_lines(const Machine& machine) {
  std::vector<Cells> lines{{host_device, fmt::format("{}; {} {}", machine.cpu, machine.compiler,
                                                     machine.compiler_options)}};
  for (const DeviceInfo& info : machine.devices.devices) {
    const char* unit = info.kind == DeviceKind::cpu ? "thread" : "compute unit";
    const int units = info.traits.compute_units;
    lines.push_back({info.id, fmt::format("{}, {} {}{}; {}", info.name, units, unit,
                                          units == 1 ? "" : "s", info.driver)});
    if (const auto found = machine.ceilings.find(info.id); found != machine.ceilings.end()) {
      lines.push_back({"", describe_ceilings(found->second)});
    }
  }
  for (const UnavailableBackend& absent : machine.devices.unavailable) {
    lines.push_back({absent.backend, fmt::format("absent; `{} devices` says why", program().name)});
  }
  return format_columns(lines, "ll");
}

std::string rank_cell(const Row& row, std::span<const Row> rows) {
  if (!row.standing.rank) return "";
  const auto sharing = std::ranges::count_if(
      rows, [&](const Row& other) { return other.standing.rank == row.standing.rank; });
  return fmt::format("{}{}", sharing > 1 ? "=" : "", *row.standing.rank);
}

std::string ratio_cell(const Row& row, std::span<const Row> rows) {
  if (!row.standing.ratio) return "";
  const bool tied = std::ranges::any_of(rows, [&](const Row& ours) {
    return ours.device == row.device && ours.peer.empty() && is_tie(row, ours);
  });
  return format_figure(*row.standing.ratio) + (tied ? " tie" : "");
}

std::string speedup_cell(const Standing& standing) {
  if (!standing.speedup) return "";
  return fmt::format("{} ({})", format_figure(*standing.speedup),
                     format_figure(*standing.speedup_with_transfers));
}

std::string share_cell(const Standing& standing) {
  if (!standing.ceiling_share) return "";
  const double percent = 100 * *standing.ceiling_share;
  return percent < 0.05 ? "<0.1%" : fmt::format("{:.{}f}%", percent, percent < 9.95 ? 1 : 0);
}

std::string bound_cell(const Standing& standing) {
  if (!standing.bound_by) return "";
  return fmt::format("{}{}", name_of(*standing.bound_by),
                     standing.bound_with_transfers == Bound::transfers ? " (transfers)" : "");
}

std::string status_cell(const Row& row, Footnotes& footnotes) {
  std::string marks;
  // The rest of a long reason, such as a compiler's log, goes to standard error.
  if (!row.reason.empty()) marks += footnotes.mark(row.reason.substr(0, row.reason.find('\n')));
  for (const std::string& note : row.notes) marks += footnotes.mark(note);
  if (row.verdict.sampled) marks += footnotes.mark("checked on a seeded sample of the outputs");
  return fmt::format("{} {}", name_of(row.status), marks);
}

Cells row_cells(const Row& row, std::span<const Row> rows, Footnotes& footnotes) {
  const std::string label = row.peer.empty()          ? row.device
                            : row.peer == serial_peer ? row.peer
                                                      : "  peer " + row.peer;
  Cells cells{"  " + label, rank_cell(row, rows), status_cell(row, footnotes)};
  if (row.samples == 0) return cells;
  // Borrowing the host's memory takes a few calls, which is not worth a figure.
  const auto overhead = [](double seconds) {
    return seconds < 1e-5 ? "" : format_seconds(seconds);
  };
  cells.insert(
      cells.end(),
      {format_seconds(row.seconds.kernel), fmt::format("{:.1f}%", 100 * row.spread),
       fmt::to_string(row.samples), format_figure(row.rate()), share_cell(row.standing),
       bound_cell(row.standing), speedup_cell(row.standing), ratio_cell(row, rows),
       row.lines_of_code ? fmt::to_string(*row.lines_of_code) : "", overhead(row.seconds.compile),
       overhead(row.seconds.upload), overhead(row.seconds.download),
       overhead(row.solution_seconds.value_or(0)), fmt::format("{:.2g}", row.verdict.error)});
  return cells;
}

std::string heading_of(const Row& row) {
  std::string text = row.workload;
  const auto add = [&](const char* prefix, const std::string& part) {
    if (!part.empty()) text += fmt::format(", {}{}", prefix, part);
  };
  add("size ", row.facts.size);
  add("", row.facts.type);
  add("", describe_point(without(without(row.varied, size_option), "precision")));
  add("rate in ", row.facts.cost.unit);
  return text;
}

std::string closing_lines(const Comparison& comparison) {
  std::string text;
  for (const Conclusion& verdict : comparison.verdicts) text += verdict.text + "\n";
  for (const Portability& one : comparison.portability) {
    text += fmt::format("The portability score of {}{}{} is {:.2f}, over {}.\n", one.workload,
                        one.varied.empty() ? "" : " at ", describe_point(one.varied), one.score,
                        fmt::join(one.devices, ", "));
  }
  if (comparison.interrupted) text += "The comparison was cut short, so rows are missing.\n";
  return text;
}

}  // namespace

std::string comparison_table(const Comparison& comparison, Math math) {
  std::vector<Cells> lines{{"", "rank", "status", "kernel", "spread", "n", "rate", "ceiling",
                            "bound by", "speed-up", "peer/ours", "lines", "compile", "upload",
                            "download", "solution", "error"}};
  Footnotes footnotes;
  bool math_varies = false;
  for (const std::span<const Row> rows : blocks_of(comparison.rows)) {
    lines.push_back({heading_of(rows[0])});
    for (const Row& row : rows) lines.push_back(row_cells(row, rows, footnotes));
    math_varies = !value_of(rows[0].varied, "math").empty();
  }
  const bool has_serial = std::ranges::count(comparison.rows, serial_peer, &Row::peer) > 0;
  return fmt::format(
      "{}\n{}\nTimes are medians, with {}flushed caches.{}\n{}\n{}",
      machine_lines(comparison.machine), format_columns(lines, "lrlrrrrrlrrrrrrrr", 1),
      math_varies ? "" : fmt::format("{} math and ", name_of(math)),
      has_serial ? " The speed-up is over serial C++; in brackets, with transfers." : "",
      footnotes.text(), closing_lines(comparison));
}

std::string survey_table(const Comparison& survey, Math math) {
  std::vector<Cells> lines{{"", "model", "status", "time", "spread", "rate", "of kernel",
                            "launches", "lines", "compile", "error"}};
  Footnotes footnotes;
  for (const std::span<const Row> rows : blocks_of(survey.rows)) {
    lines.push_back({heading_of(rows[0])});
    for (const Row& row : rows) {
      const bool is_serial = row.peer == serial_peer;
      Cells& cells = lines.emplace_back();
      cells = {"  " + row.device, is_serial ? "serial C++" : version_name(row),
               status_cell(row, footnotes)};
      if (row.samples == 0) continue;
      cells.insert(cells.end(),
                   {format_seconds(row.seconds.kernel), fmt::format("{:.1f}%", 100 * row.spread),
                    format_figure(row.rate()), share_of_kernel(row), launches_text(row),
                    row.lines_of_code ? fmt::to_string(*row.lines_of_code) : "",
                    row.seconds.compile > 0 ? format_seconds(row.seconds.compile) : "",
                    fmt::format("{:.2g}", row.verdict.error)});
    }
  }
  return fmt::format(
      "{}\n{}\nTimes are medians, with {} math and flushed caches. \"Of kernel\" is the speed as a "
      "share of the kernel's on that device.\n{}{}",
      machine_lines(survey.machine), format_columns(lines, "lllrrrrrrrr", 1), name_of(math),
      footnotes.text(), closing_lines(survey));
}

}  // namespace crosslane::tool
