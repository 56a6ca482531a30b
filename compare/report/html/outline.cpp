#include "compare/report/html/outline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compare/survey/rows.hpp"

namespace crosslane::tool::page {
namespace {

/// Counts names from 0, in the order of their first appearance.
class Numbering {
 public:
  std::size_t operator[](const std::string& name) {
    return numbers_.try_emplace(name, numbers_.size()).first->second;
  }

 private:
  std::map<std::string, std::size_t> numbers_;
};

std::string device_colour(std::size_t device) {
  // The seventh colour of plots is black, which a dark page would hide.
  constexpr std::size_t plot_colours = 6;
  if (device < plot_colours) return colour_of(device);
  return fmt::format("hsl({},45%,52%)", (270 + 137 * (device - plot_colours)) % 360);
}

}  // namespace

const Case& Chapter::main_case() const {
  const auto right_rows = [](const Case& one) {
    return std::ranges::count_if(
        one.entries, [](const Entry& entry) { return entry.is_right() && entry.is_ours(); });
  };
  return *std::ranges::max_element(cases.rbegin(), cases.rend(), {}, right_rows);
}

std::vector<Chapter> outline_of(const std::vector<SavedComparison>& runs) {
  std::vector<Chapter> chapters;
  Numbering devices;
  std::map<std::string, Numbering> peers_by_workload;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const std::string letter = letter_of(run, runs.size());
    const std::string prefix = letter.empty() ? "" : letter + " ";
    for (const Row& row : runs[run].rows) {
      Entry entry{&runs[run], &row, letter, prefix + row.device, prefix + row.device};
      if (row.peer == serial_peer) {
        entry.name = prefix + "serial C++";
        entry.stroke = {"#8a9099", run + 1};
      } else {
        entry.stroke.colour = device_colour(devices[entry.device]);
        if (const std::string version = version_name(row); !version.empty())
          entry.name += " " + version;
        if (!row.peer.empty()) {
          entry.stroke.pattern = 1 + peers_by_workload[row.workload + entry.device][row.peer];
        }
      }
      Chapter& chapter = find_or_add(chapters, &Chapter::workload, row.workload);
      find_or_add(chapter.cases, &Case::name, case_name(row)).entries.push_back(std::move(entry));
    }
  }
  return chapters;
}

std::string letter_of(std::size_t run, std::size_t run_count) {
  if (run_count == 1) return "";
  return (run < 26 ? "" : letter_of(run / 26 - 1, run_count)) + static_cast<char>('A' + run % 26);
}

Html label_of(const Entry& entry) {
  return element(entry.is_ours() ? "span class='name ours'" : "span class='name'",
                 swatch(entry.stroke) + entry.name);
}

}  // namespace crosslane::tool::page
