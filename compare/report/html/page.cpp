#include "compare/report/html/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compare/report/html/parts.hpp"
#include "compare/report/html/style.hpp"
#include "compare/report/text/verdicts.hpp"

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
                                 fmt::format(" {}{}{}.", entry.name,
                                             one.name.empty() ? "" : ", first", at_case(one.name)));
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

/// Those that were saved, unless they did not hold.
std::vector<Conclusion> verdicts_in(const SavedComparison& run, const std::string& workload) {
  if (std::ranges::count(run.misjudged, workload) == 0) return run.verdicts;
  return verdicts_of(run.rows);
}

Html verdicts_on(const Chapter& chapter, const std::vector<SavedComparison>& runs) {
  Html items = faults_in(chapter);
  for (const std::string& sentence : merged_verdicts(chapter)) items += element("li", sentence);
  const std::vector<std::string> letters = letters_of(runs);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const Html letter = badge(letters[run]);
    for (const auto& [workload, text] : verdicts_in(runs[run], chapter.workload)) {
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
      if (entry.is_drawn() && named.insert(entry.name).second) labels += label_of(entry);
    }
  }
  return element("div class='legend'", labels);
}

Html figures_of(const Html& figures) {
  return figures.empty() ? figures : element("div class='figures'", figures);
}

Html chapter_body(const Chapter& chapter) {
  const Case& shown = chapter.main_case();
  const Html charts = time_figures(chapter) + roofline_figure(shown);
  Html body = (charts.empty() ? charts : legend_of(chapter)) +
              figures_of(charts + phase_bars(shown) + code_bars(shown)) + table_of(shown);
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

/// Whether the first chapter is what the page is about. Its verdicts then open the page.
bool has_one_subject(const std::vector<Chapter>& chapters) {
  return chapters.size() == 1 || (!chapters.empty() && chapters[0].is_program());
}

Html overview_of(const std::vector<SavedComparison>& runs, const std::vector<Chapter>& chapters) {
  Html lead;
  std::vector<const Chapter*> charted;
  for (const Chapter& chapter : chapters) charted.push_back(&chapter);
  if (has_one_subject(chapters)) {
    lead = speedup_figure(chapters[0]) + verdicts_on(chapters[0], runs);
    if (!lead.empty()) lead = element("div class='lead'", lead);
    charted.erase(charted.begin());
    // Of a program's kernels, those that take longest.
    constexpr std::size_t most_kernels = 6;
    std::ranges::stable_sort(charted, std::greater{}, [](const Chapter* kernel) {
      return kernel->main_case().entries[0].row->seconds.kernel;
    });
    charted.resize(std::min(charted.size(), most_kernels));
  }
  Html figures;
  for (const Chapter* chapter : charted) figures += speedup_figure(*chapter);
  const Html all = lead + figures_of(figures);
  return all.empty() ? all : element("section", all) + "\n";
}

Html body_of(const std::vector<SavedComparison>& runs, const std::vector<Chapter>& chapters) {
  Html opening =
      chapters.empty() ? element("section", "No row was measured.") : overview_of(runs, chapters);
  const std::vector<std::string> letters = letters_of(runs);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const Html table = table_of_pairings(runs[run]);
    if (table.empty()) continue;
    opening +=
        element("section", element("h2", badge(letters[run]) + "Plain kernels") + table) + "\n";
  }
  Html links;
  Html sections;
  for (std::size_t k = 0; k < chapters.size(); ++k) {
    const Chapter& chapter = chapters[k];
    const Html verdicts = k == 0 && has_one_subject(chapters) ? Html() : verdicts_on(chapter, runs);
    links += element(fmt::format("a href='#workload-{}'", k + 1), chapter.workload);
    sections += element(fmt::format("section id='workload-{}'", k + 1),
                        element("h2", chapter.workload) + verdicts + chapter_body(chapter)) +
                "\n";
  }
  if (chapters.size() > 1) opening += element("nav", links);
  const char* footer =
      "Bold names and solid lines are Crosslane's kernels; a peer is a hand-written version or a "
      "library. Times are medians of n samples, and the spread is their interquartile range. Ranks "
      "go by kernel time: = marks a tie, and ? an order that the times cannot tell. The speed-up "
      "in a table is over serial C++ on the same machine. Above 1 in peer/ours, Crosslane is "
      "ahead. A workload's transfers use pageable host memory. Charts show only the rows whose "
      "answer was right.";
  return element("header", element("h1", "Crosslane comparison") + run_lines(runs)) +
         element("main", opening + sections + machine_cards(runs)) + element("footer", footer);
}

}  // namespace

Html run_lines(const std::vector<SavedComparison>& runs) {
  struct Line {
    std::string letter;
    std::vector<std::string> parts;
    bool interrupted = false;
  };
  std::vector<Line> lines;
  const std::vector<std::string> letters = letters_of(runs);
  for (std::size_t k = 0; k < runs.size(); ++k) {
    Line& line = find_or_add(lines, &Line::letter, letters[k]);
    const auto add = [&](const std::string& part) {
      if (!part.empty() && std::ranges::count(line.parts, part) == 0) line.parts.push_back(part);
    };
    for (const DeviceInfo& info : runs[k].machine.devices.devices) add(info.name);
    if (!runs[k].math.empty()) add(runs[k].math + " math");
    if (!line.letter.empty()) add(runs[k].file);
    line.interrupted = line.interrupted || runs[k].interrupted;
  }
  Html all;
  for (const auto& [letter, parts, interrupted] : lines) {
    Html line = badge(letter) + fmt::to_string(fmt::join(parts, " \u00b7 "));
    if (interrupted) line += Html(" ") + element("span class='status failed'", "interrupted");
    all += element("p", line);
  }
  return all;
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
