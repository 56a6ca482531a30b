#include "compare/report/text/difference_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compare/report/text/fitting.hpp"
#include "compare/report/text/row_text.hpp"

namespace crosslane::tool {
namespace {

std::string outcome_cell(const Row* row) {
  if (!row) return "";
  return row->status == Status::ok ? format_seconds(row->seconds.kernel) : name_of(row->status);
}

}  // namespace

std::string difference_table(const Difference& difference) {
  const std::vector<TextColumn> columns{{"", 'l'},          {"old"},           {"new"},
                                        {"change", 'r', 2}, {"noise", 'r', 1}, {"", 'l'}};
  std::vector<Cells> lines;
  std::string heading;
  for (const RowChange& pair : difference.rows) {
    const std::string of_case = case_name(pair.row());
    const std::string name = pair.row().workload + (of_case.empty() ? "" : ", ") + of_case;
    if (name != heading) lines.push_back({name});
    heading = name;
    lines.push_back(
        {"  " + contestant_name(pair.row()), outcome_cell(pair.before), outcome_cell(pair.after),
         pair.ratio ? fmt::format("{:+.1f}%", 100 * (*pair.ratio - 1)) : "",
         pair.noise ? fmt::format("{:.1f}%", 100 * *pair.noise) : "", name_of(pair.change)});
  }
  Cells counts;
  for (int k = 0; k <= static_cast<int>(Change::added); ++k) {
    const std::size_t count = difference.count(static_cast<Change>(k));
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name_of(static_cast<Change>(k))));
  }
  return paragraph(fmt::format("Rows by their median kernel time: {}.",
                               counts.empty() ? "none" : fmt::to_string(fmt::join(counts, ", ")))) +
         '\n' + fitted_table(columns, lines, false);
}

}  // namespace crosslane::tool
