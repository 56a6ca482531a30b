#include "compare/report/html/outline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compare/results/doubt.hpp"
#include "compare/results/standings.hpp"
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

std::string letter_for(std::size_t number) {
  return (number < 26 ? "" : letter_for(number / 26 - 1)) + static_cast<char>('A' + number % 26);
}

bool can_share_letter(const SavedComparison& a, const SavedComparison& b) {
  const auto is_in_b = [&](const Row& row) {
    return std::ranges::count(b.rows, row.workload, &Row::workload) > 0;
  };
  return is_same_machine(a.machine, b.machine) && a.math == b.math && a.version == b.version &&
         std::ranges::none_of(a.rows, is_in_b);
}

}  // namespace

bool Entry::is_drawn() const {
  const std::optional<Doubt> doubt = doubt_about(*row);
  return is_right() && row->seconds.kernel > 0 && doubt != Doubt::cold &&
         doubt != Doubt::unoptimised;
}

std::string Entry::doubt_name() const {
  const std::optional<Doubt> doubt = doubt_about(*row);
  return doubt ? name_of(*doubt) : "";
}

std::string Entry::marked(const std::string& figures) const {
  return is_in_doubt() ? figures + ", " + doubt_name() : figures;
}

bool Chapter::is_program() const { return sums_up_program(*cases[0].entries[0].row); }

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
  const std::vector<std::string> letters = letters_of(runs);
  Numbering lettered;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const std::string& letter = letters[run];
    const std::string prefix = letter.empty() ? "" : letter + " ";
    for (const Row& row : runs[run].rows) {
      Entry entry{&runs[run], &row, letter, prefix + row.device, prefix + row.device};
      if (row.peer == serial_peer) {
        entry.name = prefix + "serial C++";
        entry.stroke = {neutral_colour, lettered[letter] + 1};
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
  std::ranges::stable_partition(chapters, &Chapter::is_program);
  return chapters;
}

bool is_same_machine(const Machine& a, const Machine& b) {
  const auto facts = [](const Machine& one) {
    return std::tie(one.host, one.cpu, one.cores, one.memory_bytes, one.system, one.compiler,
                    one.compiler_options);
  };
  const auto is_alike_in_b = [&](const DeviceInfo& info) {
    const DeviceInfo* other = find_device(b, info.id);
    return !other || (info.name == other->name && info.driver == other->driver &&
                      info.traits.compute_units == other->traits.compute_units);
  };
  return !a.cpu.empty() && facts(a) == facts(b) &&
         std::ranges::all_of(a.devices.devices, is_alike_in_b);
}

std::vector<std::string> letters_of(const std::vector<SavedComparison>& runs) {
  std::vector<std::vector<const SavedComparison*>> groups;
  std::vector<std::string> letters;
  for (const SavedComparison& run : runs) {
    const auto takes_it = [&](const auto& group) {
      return std::ranges::all_of(group,
                                 [&](const auto* other) { return can_share_letter(run, *other); });
    };
    const std::size_t number = std::ranges::find_if(groups, takes_it) - groups.begin();
    if (number == groups.size()) groups.emplace_back();
    groups[number].push_back(&run);
    letters.push_back(letter_for(number));
  }
  return groups.size() > 1 ? letters : std::vector<std::string>(runs.size());
}

Html label_of(const Entry& entry) {
  return element(entry.is_ours() ? "span class='name ours'" : "span class='name'",
                 swatch(entry.stroke) + entry.name);
}

}  // namespace crosslane::tool::page
