#include <fmt/format.h>

#include <algorithm>

#include "compare/report/html/parts.hpp"
#include "compare/report/text/text.hpp"

namespace crosslane::tool::page {
namespace {

constexpr std::array phase_names{"compile", "upload", "kernel", "download"};

/// The pieces grow in proportion, so the rest fills the bar when the compile time is hidden.
Html stack_of(const Seconds& seconds) {
  const std::array phases{seconds.compile, seconds.upload, seconds.kernel, seconds.download};
  Html pieces;
  for (std::size_t k = 0; k < phases.size(); ++k) {
    if (phases[k] == 0) continue;
    pieces += element(fmt::format("i class='{0}' title='{0} {1}' style='flex-grow:{2:.4g}'",
                                  phase_names[k], format_seconds(phases[k]),
                                  1000 * phases[k] / seconds.with_transfers()));
  }
  return element("span class='stack'", pieces);
}

Html bar_of(double share, const Stroke& stroke, const std::string& figure) {
  const Html bar = element(fmt::format("i style='width:{:.1f}%;background:{};opacity:{}'",
                                       100 * share, stroke.colour, stroke.pattern == 0 ? 1 : 0.45));
  return element("span class='track'", bar) + element("span class='figure'", figure);
}

bool is_timed(const Entry& entry) { return entry.is_right() && entry.row->seconds.kernel > 0; }

}  // namespace

Html phase_bars(const Case& shown) {
  Html bars;
  for (const Entry& entry : shown.entries) {
    if (!is_timed(entry)) continue;
    const Seconds& seconds = entry.row->seconds;
    bars += label_of(entry) + stack_of(seconds) +
            element("span class='figure cold'", format_seconds(seconds.total())) +
            element("span class='figure warm'", format_seconds(seconds.with_transfers()));
  }
  if (bars.empty()) return {};
  Html legend;
  for (const char* phase : phase_names) {
    legend += element("span", element(fmt::format("i class='{}'", phase)) + phase);
  }
  legend += element("label", Html::raw("<input type='checkbox' checked/>") + "count compiling");
  return captioned(
      "Where the time goes", "in one step; " + shown.name,
      element("div class='bars phases'", bars) + element("div class='legend'", legend));
}

Html code_bars(const Case& shown) {
  std::map<std::string, double> best_seconds;
  int most_lines = 0;
  for (const Entry& entry : shown.entries) {
    if (!is_timed(entry)) continue;
    double& best = best_seconds.try_emplace(entry.device, entry.row->seconds.kernel).first->second;
    best = std::min(best, entry.row->seconds.kernel);
    most_lines = std::max(most_lines, entry.row->lines_of_code.value_or(0));
  }
  if (most_lines == 0) return {};
  Html bars = element("span") + element("small", shown.entries[0].row->facts.cost.unit) +
              element("small", "lines of code");
  for (const Entry& entry : shown.entries) {
    const Row& row = *entry.row;
    if (!is_timed(entry) || row.peer == serial_peer) continue;
    bars += label_of(entry) +
            bar_of(best_seconds[entry.device] / row.seconds.kernel, entry.stroke,
                   format_figure(row.rate())) +
            bar_of(1.0 * row.lines_of_code.value_or(0) / most_lines, entry.stroke,
                   row.lines_of_code ? std::to_string(*row.lines_of_code) : "");
  }
  return captioned("Speed and code", "against each device's best; " + shown.name,
                   element("div class='bars code'", bars));
}

}  // namespace crosslane::tool::page
