#include <fmt/format.h>

#include <algorithm>

#include "compare/report/html/parts.hpp"
#include "compare/report/text/pairing_table.hpp"
#include "compare/report/text/row_text.hpp"
#include "compare/results/doubt.hpp"
#include "compare/results/standings.hpp"
#include "compare/survey/rows.hpp"

namespace crosslane::tool::page {
namespace {

/// The rows of all runs, ranked together; not ranked where their inputs differ.
std::vector<Row> ranked_rows(const Case& shown) {
  std::vector<Row> rows;
  for (const Entry& entry : shown.entries) {
    rows.push_back(*entry.row);
    rows.back().standing = {};
  }
  if (has_one_input(shown)) work_out_standings(rows);
  return rows;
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
  Html cell =
      element(fmt::format("span class='status {}'", name_of(row.status)), name_of(row.status));
  for (const std::string& note : remarks_on(row)) {
    const std::size_t at = std::ranges::find(footnotes, note) - footnotes.begin();
    if (at == footnotes.size()) footnotes.push_back(note);
    cell += element("sup", std::to_string(at + 1));
  }
  return cell;
}

std::vector<Html> measured_cells(const Entry& entry, const Case& shown,
                                 const std::string& over_best) {
  const Row& row = *entry.row;
  const bool has_hashes = !entry.letter.empty() && has_one_kind_of_hash(shown);
  return {
      format_seconds(row.seconds.kernel),
      spread_text(row),
      std::to_string(row.samples),
      launches_text(row),
      program_share_text(row, entry.run->rows),
      rate_text(row),
      ceiling_cell(row.standing),
      figure_cell(row.standing.speedup),
      Html(figure_cell(row.standing.speedup_with_transfers)) +
          (row.standing.bound_with_transfers == Bound::transfers ? element("small", " transfers")
                                                                 : Html()),
      over_best,
      row.model.empty() ? figure_cell(row.standing.ratio) : "",
      share_of_kernel(row),
      row.lines_of_code ? std::to_string(*row.lines_of_code) : "",
      time_cell(row.seconds.compile),
      time_cell(row.seconds.upload),
      time_cell(row.seconds.download),
      time_cell(row.solution_seconds.value_or(0)),
      time_cell(sums_up_program(row) ? row.seconds.total() : 0),
      error_text(row),
      hash_cell(has_hashes ? row.input_hash : 0),
      hash_cell(has_hashes ? row.output_hash : 0)};
}

using HtmlLines = std::vector<std::vector<Html>>;

Html table_with(const std::vector<std::size_t>& columns, const Cells& headings,
                const HtmlLines& lines) {
  Html head;
  for (const std::size_t column : columns) head += element("th", headings[column]);
  Html body;
  for (const std::vector<Html>& line : lines) {
    const auto is_filled = [&](std::size_t column) { return column > 0 && !line[column].empty(); };
    if (std::ranges::none_of(columns, is_filled)) continue;
    Html cells;
    for (const std::size_t column : columns) {
      cells += element("td" + attribute("data-label", headings[column]), line[column]);
    }
    body += element("tr", cells) + "\n";
  }
  // The style sheet reads the room that the columns need from this size.
  return element(fmt::format("div class='table' style='font-size:{}px'", 2 * columns.size()),
                 element("table", element("thead", element("tr", head)) + element("tbody", body)));
}

/// Leaves out the columns that are empty. If a laptop's screen cannot hold the rest, a second table
/// starts at `first_detail`.
Html table_from(const Cells& headings, const HtmlLines& lines, std::size_t first_detail) {
  constexpr std::size_t most_columns = 14;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const auto is_filled = [&](const std::vector<Html>& line) { return !line[column].empty(); };
    if (std::ranges::any_of(lines, is_filled)) columns.push_back(column);
  }
  const auto rest = std::ranges::lower_bound(columns, first_detail);
  if (columns.size() <= most_columns || rest == columns.end())
    return table_with(columns, headings, lines);
  std::vector<std::size_t> details{0};
  details.insert(details.end(), rest, columns.end());
  return table_with({columns.begin(), rest}, headings, lines) +
         table_with(details, headings, lines);
}

}  // namespace

Html table_of(const Case& shown) {
  const std::string& unit = shown.entries[0].row->facts.cost.unit;
  // In a survey, "kernel" is a model.
  const char* time = shown.entries[0].row->model.empty() ? "kernel" : "time";
  const Cells headings{"version",  "rank",           "status",    time,        "spread",
                       "n",        "launches",       "share",     unit,        "of ceiling",
                       "speed-up", "with transfers", "over best", "peer/ours", "of kernel",
                       "lines",    "compile",        "upload",    "download",  "solution",
                       "total",    "error",          "input",     "answer"};
  const std::vector<Row> ranked = ranked_rows(shown);
  std::vector<std::string> footnotes;
  HtmlLines lines;
  for (const Entry& entry : shown.entries) {
    const Row& among_all = ranked[lines.size()];
    std::vector<Html>& line = lines.emplace_back();
    line = {label_of(entry), rank_text(among_all, ranked), status_cell(*entry.row, footnotes)};
    if (entry.row->samples > 0) {
      std::ranges::move(measured_cells(entry, shown, over_best_text(among_all, ranked)),
                        std::back_inserter(line));
    }
    line.resize(headings.size());
  }
  Html notes;
  for (const std::string& note : footnotes) notes += element("li", note);
  const std::string title = shown.name + (has_one_input(shown) ? ""
                                          : shown.name.empty() ? "The inputs differ"
                                                               : ": the inputs differ");
  return (title.empty() ? Html() : element("h3", title)) +
         table_from(headings, lines, std::ranges::find(headings, "lines") - headings.begin()) +
         (notes.empty() ? notes : element("ol class='notes'", notes));
}

Html table_of_pairings(const SavedComparison& run) {
  const std::vector<Pairing> pairings =
      run.has_pairings ? pairings_of(run) : std::vector<Pairing>();
  if (pairings.empty()) return {};
  const std::vector<Cells> cells = pairing_cells(pairings);
  std::vector<std::vector<Html>> lines;
  for (const Cells& line : std::span(cells).subspan(1))
    lines.emplace_back(line.begin(), line.end());
  return table_from(cells[0], lines, cells[0].size()) + element("p", pairing_caption());
}

}  // namespace crosslane::tool::page
