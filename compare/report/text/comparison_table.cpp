#include "compare/report/text/comparison_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compare/cli/program.hpp"
#include "compare/cli/settings.hpp"
#include "compare/report/text/fitting.hpp"
#include "compare/report/text/row_text.hpp"
#include "compare/results/doubt.hpp"
#include "compare/results/saved.hpp"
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
      result += paragraph(notes_[i], fmt::format("[{}] ", i + 1), 4);
    }
    return result;
  }

 private:
  std::vector<std::string> notes_;
};

std::string machine_lines(const Comparison& comparison) {
  const Machine& machine = comparison.machine;
  std::vector<Cells> lines{{host_device, machine.cpu}};
  if (std::ranges::count(comparison.rows, serial_peer, &Row::peer) > 0) {
    lines[0][1] += fmt::format("; serial C++ by {} {}", machine.compiler, machine.compiler_options);
  }
  for (const DeviceInfo& info : machine.devices.devices) {
    const char* unit = info.kind == DeviceKind::cpu ? "thread" : "compute unit";
    const int units = info.traits.compute_units;
    lines.push_back({info.id, fmt::format("{}, {} {}{}; {}", info.name, units, unit,
                                          units == 1 ? "" : "s", info.driver)});
    if (const auto found = machine.ceilings.find(info.id); found != machine.ceilings.end()) {
      lines.push_back({"", describe_ceilings(found->second)});
    }
  }
  Cells absent;
  for (const UnavailableBackend& one : machine.devices.unavailable) absent.push_back(one.backend);
  if (!absent.empty()) {
    lines.push_back({"absent", fmt::format("{}; `{} devices` says why", fmt::join(absent, ", "),
                                           program().name)});
  }
  return named_paragraphs(lines);
}

std::string ratio_cell(const Row& row, std::span<const Row> rows) {
  if (!row.standing.ratio) return "";
  const auto ours = std::ranges::find_if(
      rows, [&](const Row& other) { return other.device == row.device && other.peer.empty(); });
  const Gap gap = ours == rows.end() ? Gap::clear : gap_between(row, *ours);
  return format_figure(*row.standing.ratio) + (gap == Gap::clear ? ""
                                               : gap == Gap::tie ? " tie"
                                                                 : "?");
}

std::string speedup_cell(const Row& row) {
  const Standing& standing = row.standing;
  if (!standing.speedup) return "";
  const std::string alone = format_figure(*standing.speedup);
  const std::string in_all = format_figure(standing.speedup_with_transfers.value_or(0));
  return has_transfers(row) && in_all != alone ? fmt::format("{} ({})", alone, in_all) : alone;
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
  for (const std::string& remark : remarks_on(row)) {
    // The rest of a long reason, such as a compiler's log, goes to standard error.
    marks += footnotes.mark(remark.substr(0, remark.find('\n')));
  }
  return name_of(row.status) + (marks.empty() ? marks : " " + marks);
}

std::vector<TextColumn> comparison_columns() {
  constexpr int wide_only = TextColumn::wide_only;
  return {{"", 'l'},
          {"rank", 'r', 5},
          {"status", 'l'},
          {"kernel"},
          {"spread", 'r', 4},
          {"n", 'r', wide_only},
          {"launches", 'r', 3},
          {"share", 'r', 3},
          {"rate", 'r', 2},
          {"ceiling", 'r', 3},
          {"bound by", 'l', 1},
          {"speed-up", 'r', 8},
          {"over best", 'r', 6},
          {"peer/ours", 'r', 7},
          {"transfers", 'r', 6},
          {"lines", 'r', wide_only},
          {"compile", 'r', wide_only},
          {"upload", 'r', wide_only},
          {"download", 'r', wide_only},
          {"solution", 'r', 2},
          {"total", 'r', 2},
          {"error", 'r', wide_only}};
}

Cells row_cells(const Row& row, std::span<const Row> rows, std::span<const Row> all,
                Footnotes& footnotes) {
  const std::string label = row.peer.empty()          ? row.device
                            : row.peer == serial_peer ? row.peer
                                                      : "  peer " + row.peer;
  Cells cells{"  " + label, rank_text(row, rows), status_cell(row, footnotes)};
  if (row.samples == 0) return cells;
  // Borrowing the host's memory takes a few calls, which is not worth a figure.
  const auto overhead = [](double seconds) {
    return seconds < 1e-5 ? "" : format_seconds(seconds);
  };
  const bool is_program = sums_up_program(row);
  cells.insert(
      cells.end(),
      {format_seconds(row.seconds.kernel), spread_text(row), fmt::to_string(row.samples),
       launches_text(row), program_share_text(row, all), rate_text(row), share_cell(row.standing),
       bound_cell(row.standing), speedup_cell(row), over_best_text(row, rows),
       ratio_cell(row, rows), overhead(is_program ? row.seconds.transfers() : 0),
       row.lines_of_code ? fmt::to_string(*row.lines_of_code) : "", overhead(row.seconds.compile),
       overhead(row.seconds.upload), overhead(row.seconds.download),
       overhead(row.solution_seconds.value_or(0)), overhead(is_program ? row.seconds.total() : 0),
       error_text(row)});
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

/// A wrong or failed row, once for each workload and version.
Cells fault_sentences(const std::vector<Row>& rows) {
  Cells sentences;
  Cells told;
  for (const Row& row : rows) {
    if (row.status != Status::wrong && row.status != Status::failed) continue;
    const std::string fault =
        fmt::format("For {}, {} {}", subject_name(row), contestant_name(row),
                    row.status == Status::wrong ? "gave a wrong result" : "failed");
    if (std::ranges::count(told, fault) > 0) continue;
    told.push_back(fault);
    sentences.push_back(fault + at_case(describe_point(row.varied)) + ".");
  }
  return sentences;
}

std::string leading_lines(const Comparison& comparison) {
  std::string text;
  for (const Conclusion& verdict : comparison.verdicts) text += paragraph(verdict.text);
  for (const std::string& fault : fault_sentences(comparison.rows)) text += paragraph(fault);
  for (const Portability& one : comparison.portability) {
    text += paragraph(fmt::format("The portability score of {}{} is {:.2f}, over {}.", one.workload,
                                  at_case(describe_point(one.varied)), one.score,
                                  fmt::join(one.devices, ", ")));
  }
  if (comparison.interrupted) text += "The comparison was cut short, so rows are missing.\n";
  return text.empty() ? text : text + '\n';
}

std::string around_table(const Comparison& comparison, const std::string& table,
                         const Footnotes& footnotes, const std::string& legend, bool wide) {
  return fmt::format("{}{}\n{}{}\n{}", leading_lines(comparison), table, footnotes.text(),
                     paragraph(legend + (wide ? "" : " --wide shows every column."), "", 0),
                     machine_lines(comparison));
}

std::string legend_for(const std::vector<Row>& rows, Math math) {
  const auto any = [&](auto holds) { return std::ranges::any_of(rows, holds); };
  if (any(sums_up_program)) {
    return "A kernel's time is that of all its launches, and its share is of all kernels' time on "
           "that device. Over best is a time over the shortest.";
  }
  const bool math_varies =
      any([](const Row& row) { return !value_of(row.varied, "math").empty(); });
  std::string text = fmt::format("Times are medians, with {}flushed caches.",
                                 math_varies ? "" : fmt::format("{} math and ", name_of(math)));
  if (any([](const Row& row) { return row.standing.speedup.has_value(); })) {
    const bool has_brackets = any([](const Row& row) { return speedup_cell(row).ends_with(')'); });
    text += fmt::format(" The speed-up is over serial C++{}.",
                        has_brackets ? "; in brackets, with transfers" : "");
  }
  return text;
}

}  // namespace

std::string comparison_table(const Comparison& comparison, Math math, bool wide) {
  std::vector<std::span<const Row>> blocks = blocks_of(comparison.rows);
  std::ranges::stable_partition(blocks, [](auto rows) { return sums_up_program(rows[0]); });
  std::vector<Cells> lines;
  Footnotes footnotes;
  for (const std::span<const Row> rows : blocks) {
    lines.push_back({heading_of(rows[0])});
    for (const Row& row : rows) lines.push_back(row_cells(row, rows, comparison.rows, footnotes));
  }
  return around_table(comparison, fitted_table(comparison_columns(), lines, wide), footnotes,
                      legend_for(comparison.rows, math), wide);
}

std::string survey_table(const Comparison& survey, Math math, bool wide) {
  const std::vector<TextColumn> columns{{"", 'l'},
                                        {"model", 'l'},
                                        {"status", 'l'},
                                        {"time"},
                                        {"spread", 'r', 2},
                                        {"rate", 'r', 1},
                                        {"of kernel", 'r', 5},
                                        {"launches", 'r', 3},
                                        {"lines", 'r', 4},
                                        {"compile", 'r', TextColumn::wide_only},
                                        {"error", 'r', TextColumn::wide_only}};
  std::vector<Cells> lines;
  Footnotes footnotes;
  for (const std::span<const Row> rows : blocks_of(survey.rows)) {
    lines.push_back({heading_of(rows[0])});
    for (const Row& row : rows) {
      const bool is_serial = row.peer == serial_peer;
      Cells& cells = lines.emplace_back();
      cells = {"  " + row.device, is_serial ? "serial C++" : version_name(row),
               status_cell(row, footnotes)};
      if (row.samples == 0) continue;
      cells.insert(cells.end(), {format_seconds(row.seconds.kernel), spread_text(row),
                                 rate_text(row), share_of_kernel(row), launches_text(row),
                                 row.lines_of_code ? fmt::to_string(*row.lines_of_code) : "",
                                 row.seconds.compile > 0 ? format_seconds(row.seconds.compile) : "",
                                 error_text(row)});
    }
  }
  const std::string legend = fmt::format(
      "Times are medians, with {} math and flushed caches. \"Of kernel\" is the speed as a share "
      "of the kernel's on that device.",
      name_of(math));
  return around_table(survey, fitted_table(columns, lines, wide), footnotes, legend, wide);
}

}  // namespace crosslane::tool
