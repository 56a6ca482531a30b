#include <fmt/format.h>

#include <algorithm>

#include "compare/report/html/parts.hpp"
#include "compare/report/text/pairing_table.hpp"
#include "compare/report/text/text.hpp"
#include "compare/results/standings.hpp"
#include "compare/survey/rows.hpp"

namespace crosslane::tool::page {
namespace {

/// Ranks among the rows of all runs; none where their inputs differ.
std::vector<std::optional<int>> ranks_of(const Case& shown) {
  std::vector<Row> rows;
  for (const Entry& entry : shown.entries) {
    rows.push_back(*entry.row);
    rows.back().standing = {};
  }
  if (has_one_input(shown)) work_out_standings(rows);
  std::vector<std::optional<int>> ranks(rows.size());
  std::ranges::transform(rows, ranks.begin(), [](const Row& row) { return row.standing.rank; });
  return ranks;
}

std::string figure_cell(const std::optional<double>& value) {
  return value ? format_figure(*value) : "";
}

// Less is the cost of a call that copies nothing.
std::string time_cell(double seconds) { return seconds >= 1e-6 ? format_seconds(seconds) : ""; }

Html hash_cell(std::uint64_t hash) {
  if (hash == 0) return {};
  return element(fmt::format("code title='{:016x}'", hash), fmt::format("{:08x}", hash >> 32));
}

Html ceiling_cell(const Standing& standing) {
  if (!standing.ceiling_share) return {};
  return Html(fmt::format("{:.0f}% ", 100 * *standing.ceiling_share)) +
         element("small", standing.bound_by ? name_of(*standing.bound_by) : "");
}

Html status_cell(const Row& row, std::vector<std::string>& footnotes) {
  std::vector<std::string> notes = row.notes;
  if (!row.reason.empty()) notes.insert(notes.begin(), row.reason);
  if (row.verdict.sampled) notes.emplace_back("checked on a seeded sample of the outputs");
  Html cell =
      element(fmt::format("span class='status {}'", name_of(row.status)), name_of(row.status));
  for (const std::string& note : notes) {
    const std::size_t at = std::ranges::find(footnotes, note) - footnotes.begin();
    if (at == footnotes.size()) footnotes.push_back(note);
    cell += element("sup", std::to_string(at + 1));
  }
  return cell;
}

std::vector<Html> measured_cells(const Entry& entry, const Case& shown) {
  const Row& row = *entry.row;
  const bool has_hashes = !entry.letter.empty() && has_one_kind_of_hash(shown);
  return {
      hash_cell(has_hashes ? row.input_hash : 0),
      hash_cell(has_hashes ? row.output_hash : 0),
      format_seconds(row.seconds.kernel),
      fmt::format("{:.1f}%", 100 * row.spread),
      std::to_string(row.samples),
      format_figure(row.rate()),
      ceiling_cell(row.standing),
      figure_cell(row.standing.speedup),
      Html(figure_cell(row.standing.speedup_with_transfers)) +
          (row.standing.bound_with_transfers == Bound::transfers ? element("small", " transfers")
                                                                 : Html()),
      row.model.empty() ? figure_cell(row.standing.ratio) : "",
      share_of_kernel(row),
      launches_text(row),
      row.lines_of_code ? std::to_string(*row.lines_of_code) : "",
      time_cell(row.seconds.compile),
      time_cell(row.seconds.upload),
      time_cell(row.seconds.download),
      time_cell(row.solution_seconds.value_or(0)),
      fmt::format("{:.2g}", row.verdict.error)};
}

/// Leaves out the columns that are empty.
Html table_from(const Cells& headings, const std::vector<std::vector<Html>>& lines) {
  Html head;
  std::vector<Html> rows(lines.size());
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const auto is_filled = [&](const std::vector<Html>& line) { return !line[column].empty(); };
    if (std::ranges::none_of(lines, is_filled)) continue;
    head += element("th", headings[column]);
    for (std::size_t k = 0; k < lines.size(); ++k) rows[k] += element("td", lines[k][column]);
  }
  Html body;
  for (const Html& row : rows) body += element("tr", row) + "\n";
  return element("div class='scrolls'",
                 element("table", element("thead", element("tr", head)) + element("tbody", body)));
}

}  // namespace

Html table_of(const Case& shown) {
  const std::string& unit = shown.entries[0].row->facts.cost.unit;
  // In a survey, "kernel" is a model.
  const char* time = shown.entries[0].row->model.empty() ? "kernel" : "time";
  const Cells headings{
      "version",  "rank",  "status",     "input",    "answer",         time,        "spread",
      "n",        unit,    "of ceiling", "speed-up", "with transfers", "peer/ours", "of kernel",
      "launches", "lines", "compile",    "upload",   "download",       "solution",  "error"};
  const std::vector<std::optional<int>> ranks = ranks_of(shown);
  std::vector<std::string> footnotes;
  std::vector<std::vector<Html>> lines;
  for (const Entry& entry : shown.entries) {
    const std::optional<int> rank = ranks[lines.size()];
    const char* tie = std::ranges::count(ranks, rank) > 1 ? "=" : "";
    std::vector<Html>& line = lines.emplace_back();
    line = {label_of(entry), rank ? fmt::format("{}{}", tie, *rank) : "",
            status_cell(*entry.row, footnotes)};
    if (entry.row->samples > 0)
      std::ranges::move(measured_cells(entry, shown), std::back_inserter(line));
    line.resize(headings.size());
  }
  Html notes;
  for (const std::string& note : footnotes) notes += element("li", note);
  return element("h3", shown.name + (has_one_input(shown) ? "" : ": the inputs differ")) +
         table_from(headings, lines) + (notes.empty() ? notes : element("ol class='notes'", notes));
}

Html table_of_pairings(const SavedComparison& run) {
  const std::vector<Pairing> pairings =
      run.has_pairings ? pairings_of(run) : std::vector<Pairing>();
  if (pairings.empty()) return {};
  const std::vector<Cells> cells = pairing_cells(pairings);
  std::vector<std::vector<Html>> lines;
  for (const Cells& line : std::span(cells).subspan(1))
    lines.emplace_back(line.begin(), line.end());
  return table_from(cells[0], lines) + element("p", pairing_caption());
}

}  // namespace crosslane::tool::page
