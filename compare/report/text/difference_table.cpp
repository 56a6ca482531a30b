#include "compare/report/text/difference_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compare/report/text/text.hpp"

namespace crosslane::tool {
namespace {

std::string contestant_name(const Row& row) {
  if (row.peer == serial_peer) return row.peer;
  return row.peer.empty() ? row.device : row.device + " peer " + row.peer;
}

std::string outcome_cell(const Row* row) {
  if (!row) return "";
  return row->status == Status::ok ? format_seconds(row->seconds.kernel) : name_of(row->status);
}

}  // namespace

std::string difference_table(const Difference& difference) {
  std::vector<Cells> lines{{"", "old", "new", "change", "noise", ""}};
  std::string heading;
  for (const RowChange& pair : difference.rows) {
    const std::string name = pair.row().workload + ", " + case_name(pair.row());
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
  return fmt::format("{}\nRows by their median kernel time: {}.\n",
                     format_columns(lines, "lrrrrl", 1),
                     counts.empty() ? "none" : fmt::to_string(fmt::join(counts, ", ")));
}

}  // namespace crosslane::tool
