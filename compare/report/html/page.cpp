#include "compare/report/html/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compare/report/html/parts.hpp"
#include "compare/report/html/style.hpp"

namespace crosslane::tool {
namespace page {
namespace {

Html badge(const std::string& letter) {
  return letter.empty() ? Html() : element("b class='run'", letter) + " ";
}

/// The rows that are wrong or failed, which must not hide in a closed table.
Html faults_in(const Chapter& chapter) {
  Html items;
  std::set<std::string> told;
  for (const Case& one : chapter.cases) {
    for (const Entry& entry : one.entries) {
      const Status status = entry.row->status;
      if (status != Status::wrong && status != Status::failed) continue;
      if (!told.insert(entry.name + name_of(status)).second) continue;
      items += element("li", element("span class='status failed'", name_of(status)) +
                                 fmt::format(" {}, first at {}.", entry.name, one.name));
    }
  }
  return items;
}

/// The score of the main case, or else the run's last.
std::string portability_in(const Chapter& chapter, const SavedComparison& run) {
  std::string sentence;
  for (const auto& [workload, score, devices, varied] : run.portability) {
    if (workload != chapter.workload) continue;
    sentence =
        fmt::format("Portability score: {:.2f}, over {}{}{}.", score, fmt::join(devices, ", "),
                    varied.empty() ? "" : ", at ", describe_point(varied));
    if (varied == chapter.main_case().entries[0].row->varied) break;
  }
  return sentence;
}

Html verdicts_on(const Chapter& chapter, const std::vector<SavedComparison>& runs) {
  Html items = faults_in(chapter);
  for (const std::string& sentence : merged_verdicts(chapter)) items += element("li", sentence);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const Html letter = badge(letter_of(run, runs.size()));
    for (const auto& [workload, text] : runs[run].verdicts) {
      if (workload == chapter.workload) items += element("li", letter + text);
    }
    const std::string score = portability_in(chapter, runs[run]);
    if (!score.empty()) items += element("li", letter + score);
  }
  return items.empty() ? items : element("ul class='verdicts'", items);
}

Html legend_of(const Chapter& chapter) {
  Html labels;
  std::set<std::string> named;
  for (const Case& one : chapter.cases) {
    for (const Entry& entry : one.entries) {
      if (entry.is_right() && named.insert(entry.name).second) labels += label_of(entry);
    }
  }
  return element("div class='legend'", labels);
}

Html chapter_body(const Chapter& chapter) {
  const Case& shown = chapter.main_case();
  const Html charts = time_figures(chapter) + roofline_figure(shown);
  Html body = (charts.empty() ? charts : legend_of(chapter)) +
              element("div class='figures'", charts + phase_bars(shown) + code_bars(shown)) +
              table_of(shown);
  Html others;
  for (const Case& one : chapter.cases) {
    if (&one != &shown) others += table_of(one);
  }
  if (!others.empty()) {
    const std::string summary =
        fmt::format("Other sizes and options ({})", chapter.cases.size() - 1);
    body += element("details", element("summary", summary) + others);
  }
  return body + sources_of(chapter);
}

Html body_of(const std::vector<SavedComparison>& runs, const std::vector<Chapter>& chapters) {
  Html header = element("h1", "Crosslane comparison");
  Html machines;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    header += run_line(runs[run], letter_of(run, runs.size()));
    machines += machine_card(runs[run], letter_of(run, runs.size())) + "\n";
  }
  Html links;
  Html sections = chapters.empty() ? element("section", "No row was measured.") : Html();
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const Html table = table_of_pairings(runs[run]);
    if (table.empty()) continue;
    const Html title = badge(letter_of(run, runs.size())) + "Plain kernels";
    sections += element("section", element("h2", title) + table) + "\n";
  }
  for (std::size_t k = 0; k < chapters.size(); ++k) {
    const Chapter& chapter = chapters[k];
    links += element(fmt::format("a href='#workload-{}'", k + 1), chapter.workload);
    sections += element(fmt::format("section id='workload-{}'", k + 1),
                        element("h2", chapter.workload) + verdicts_on(chapter, runs) +
                            chapter_body(chapter)) +
                "\n";
  }
  if (chapters.size() > 1) header += element("nav", links);
  const char* footer =
      "Bold names and solid lines are Crosslane's kernels; a peer is a hand-written version or a "
      "library. Times are medians of n samples, and the spread is their interquartile range. Ranks "
      "go by kernel time, and = marks a tie. The speed-up is over serial C++ on the same machine. "
      "Above 1 in peer/ours, Crosslane is ahead. Charts show only the rows whose answer was right.";
  return element("header", header) + element("main", sections + machines) +
         element("footer", footer);
}

}  // namespace

Html run_line(const SavedComparison& run, const std::string& letter) {
  std::vector<std::string> parts;
  for (const DeviceInfo& info : run.machine.devices.devices) {
    if (std::ranges::count(parts, info.name) == 0) parts.push_back(info.name);
  }
  if (!run.math.empty()) parts.push_back(run.math + " math");
  if (!letter.empty()) parts.push_back(run.file);
  Html line = badge(letter) + fmt::to_string(fmt::join(parts, " \u00b7 "));
  if (run.interrupted) line += Html(" ") + element("span class='status failed'", "interrupted");
  return element("p", line);
}

std::string whole_page(const std::string& title, const Html& body) {
  const Html head = Html::raw(
                        "<meta charset='utf-8'/>\n"
                        "<meta name='viewport' content='width=device-width, initial-scale=1'/>\n"
                        "<meta http-equiv='Content-Security-Policy' "
                        "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n") +
                    element("title", title) + element("style", Html::raw(style));
  return "<!DOCTYPE html>\n" +
         element("html lang='en'", element("head", head) + element("body", body)).markup() + "\n";
}

}  // namespace page

std::string page_of(const std::vector<SavedComparison>& runs) {
  const std::vector<page::Chapter> chapters = page::outline_of(runs);
  const std::string subject = chapters.size() == 1 ? chapters[0].workload + ": " : "";
  return page::whole_page(subject + "Crosslane comparison", page::body_of(runs, chapters));
}

}  // namespace crosslane::tool
