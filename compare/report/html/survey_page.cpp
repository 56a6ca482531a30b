#include <crosslane/library.hpp>

#include <set>

#include "compare/report/html/page.hpp"
#include "compare/report/html/parts.hpp"
#include "compare/results/lines.hpp"
#include "compare/survey/rows.hpp"
#include "compare/survey/survey.hpp"

namespace crosslane::tool {
namespace page {
namespace {

/// The code of each version, once, whatever the number of devices.
Html written_sources(const Case& shown) {
  Html columns;
  std::set<std::string> done;
  for (const Entry& entry : shown.entries) {
    const Row& row = *entry.row;
    if (!row.lines_of_code || !done.insert(row.peer).second) continue;
    const Html length = element("small", " lines: " + std::to_string(*row.lines_of_code));
    columns += element("div", element("h3", version_name(row) + length) +
                                  element("pre tabindex='0'", counted_text(row)));
  }
  return element("div class='written'", columns);
}

Html survey_body(const std::vector<SavedComparison>& runs, const std::vector<Chapter>& chapters) {
  Html links;
  Html sections;
  for (const Chapter& chapter : chapters) {
    const Case& shown = chapter.main_case();
    links += element("a" + attribute("href", "#" + chapter.workload), chapter.workload);
    sections +=
        element("section" + attribute("id", chapter.workload),
                element("h2", chapter.workload) +
                    element("p", workloads::survey::find_topic(chapter.workload).summary + ".") +
                    element("div class='figures'", speedup_figure(chapter) + code_bars(shown)) +
                    table_of(shown) + written_sources(shown) + sources_of(chapter)) +
        "\n";
  }
  const char* footer =
      "Each problem is written once in each model, and all rows are checked against one reference. "
      "Times are medians of n samples, and the spread is their interquartile range. Of kernel is a "
      "row's speed as a share of the kernel's on the same device. Lines are those of the files "
      "that hold a version's kernels, without comments and blank lines.";
  return element("header",
                 element("h1", "Crosslane survey") + run_lines(runs) + element("nav", links)) +
         element("main", sections + machine_cards(runs)) + element("footer", footer);
}

}  // namespace
}  // namespace page

std::string survey_page(const Comparison& survey, const Settings& settings) {
  const std::vector<SavedComparison> runs{{survey, "", std::string(version()), settings.arguments,
                                           name_of(settings.device_options.math)}};
  return page::whole_page("Crosslane survey", page::survey_body(runs, page::outline_of(runs)));
}

}  // namespace crosslane::tool
