#include <fmt/format.h>

#include <algorithm>

#include "compare/report/html/bar_chart.hpp"
#include "compare/report/html/figure.hpp"
#include "compare/report/html/parts.hpp"

namespace crosslane::tool::page {
namespace {

constexpr std::array phase_names{"compile", "upload", "kernel", "download"};
constexpr std::array phase_colours{"#b4bcc8", "#f0b53c", "#5b4fc4", "#4fb8c4"};

Html phase_figure(const Case& shown, bool counts_compiling) {
  BarChart chart;
  std::vector<Cells> numbers{{"version"}};
  const std::size_t first = counts_compiling ? 0 : 1;
  for (std::size_t k = first; k < phase_names.size(); ++k) {
    chart.key.push_back({.colour = phase_colours[k], .title = phase_names[k]});
    numbers[0].push_back(fmt::format("{}_seconds", phase_names[k]));
  }
  for (const Entry& entry : shown.entries) {
    if (!entry.is_drawn()) continue;
    const Seconds& seconds = entry.row->seconds;
    const std::array phases{seconds.compile, seconds.upload, seconds.kernel, seconds.download};
    const double total = counts_compiling ? seconds.total() : seconds.with_transfers();
    std::vector<BarPiece> pieces;
    numbers.push_back({entry.name});
    for (std::size_t k = first; k < phases.size(); ++k) {
      numbers.back().push_back(fmt::to_string(phases[k]));
      // Less would be drawn larger than it is.
      if (phases[k] < total / 1000) continue;
      const double from = pieces.empty() ? 0 : pieces.back().to;
      pieces.push_back({from, from + phases[k] / total, phase_colours[k], entry.opacity(),
                        fmt::format("{} {}", phase_names[k], format_seconds(phases[k]))});
    }
    chart.groups.push_back(
        {entry.name, entry.is_ours(), entry.marked(format_seconds(total)), {pieces}});
  }
  return figure_of({"Where the time goes",
                    {counts_compiling ? "with compiling" : "once compiled", shown.name},
                    drawing_of(chart),
                    numbers});
}

}  // namespace

Html phase_bars(const Case& shown) {
  const auto has_phases = [](const Entry& entry) {
    return entry.is_drawn() && entry.row->seconds.total() > entry.row->seconds.kernel;
  };
  if (std::ranges::none_of(shown.entries, has_phases)) return {};
  return element("div class='phases'",
                 element("div class='warm'", phase_figure(shown, false)) +
                     element("div class='cold'", phase_figure(shown, true)) +
                     element("label", Html::raw("<input type='checkbox'/>") + "count compiling"));
}

Html code_bars(const Case& shown) {
  std::map<std::string, double> best_seconds;
  int most_lines = 0;
  for (const Entry& entry : shown.entries) {
    if (!entry.is_drawn()) continue;
    double& best = best_seconds.try_emplace(entry.device, entry.row->seconds.kernel).first->second;
    best = std::min(best, entry.row->seconds.kernel);
    most_lines = std::max(most_lines, entry.row->lines_of_code.value_or(0));
  }
  if (most_lines == 0) return {};
  constexpr double opacity_of_lines = 0.4;
  BarChart chart{
      .key = {{.colour = neutral_colour, .title = "speed"},
              {.colour = neutral_colour, .opacity = opacity_of_lines, .title = "lines of code"}}};
  const std::string& unit = shown.entries[0].row->facts.cost.unit;
  std::vector<Cells> numbers{{"version", "rate", "unit", "lines_of_code"}};
  for (const Entry& entry : shown.entries) {
    const Row& row = *entry.row;
    if (!entry.is_drawn() || row.peer == serial_peer) continue;
    const std::string& colour = entry.stroke.colour;
    BarGroup group{
        entry.name,
        entry.is_ours(),
        format_figure(row.rate()) + " " + unit.substr(0, 16),
        {{{0, best_seconds[entry.device] / row.seconds.kernel, colour, entry.opacity(), "speed"}}}};
    if (row.lines_of_code) {
      group.figures += fmt::format(", {} lines", *row.lines_of_code);
      group.bars.push_back(
          {{0, 1.0 * *row.lines_of_code / most_lines, colour, opacity_of_lines, "lines of code"}});
    }
    group.figures = entry.marked(group.figures);
    chart.groups.push_back(group);
    numbers.push_back({entry.name, fmt::to_string(row.rate()), unit,
                       row.lines_of_code ? fmt::to_string(*row.lines_of_code) : ""});
  }
  return figure_of(
      {"Speed and code", {"against each device's best", shown.name}, drawing_of(chart), numbers});
}

}  // namespace crosslane::tool::page
