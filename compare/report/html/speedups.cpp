#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compare/report/html/bar_chart.hpp"
#include "compare/report/html/figure.hpp"
#include "compare/report/html/parts.hpp"
#include "compare/report/text/row_text.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool::page {
namespace {

struct Speedup {
  double value, low, high;
};

/// The error bar reaches half the interquartile range of each of the two times to either side.
Speedup speedup_over(const Row& base, const Row& row, Clock clock) {
  const auto doubt = [&](const Row& one) {
    return 1 + noise_by(clock, one) / seconds_by(clock, one) / 2;
  };
  const double value = seconds_by(clock, base) / seconds_by(clock, row);
  const double factor = doubt(row) * (&row == &base ? 1 : doubt(base));
  return {value, value / factor, value * factor};
}

/// A logarithmic axis that holds 1.
class RatioAxis {
 public:
  void include(const Speedup& speedup) {
    for (const double ratio : {speedup.low, speedup.high}) {
      if (!(ratio > 0) || !std::isfinite(ratio)) continue;
      low_ = std::min(low_, std::log10(ratio) - margin);
      high_ = std::max(high_, std::log10(ratio) + margin);
    }
  }

  [[nodiscard]] double place_of(double ratio) const {
    return (std::log10(ratio) - low_) / (high_ - low_);
  }

  [[nodiscard]] std::vector<Scale::Tick> ticks() const {
    const double decades = high_ - low_;
    const int step = static_cast<int>(std::ceil(decades / 5));
    std::vector<Scale::Tick> ticks;
    for (int power = step * static_cast<int>(std::floor(low_ / step)); power <= high_;
         power += step) {
      for (const int digit : {1, 2, 5}) {
        const double ratio = digit * std::pow(10.0, power);
        const double place = place_of(ratio);
        if ((digit > 1 && decades > 2.2) || !(place >= 0 && place <= 1)) continue;
        ticks.push_back({place, fmt::format("{:g}\u00d7", ratio), ratio});
      }
    }
    return ticks;
  }

 private:
  static constexpr double margin = 0.04;
  double low_ = -margin;
  double high_ = std::log10(2.0) + margin;
};

/// Serial C++ or, if there is none to go by, the slowest; a row that is in doubt comes last.
const Entry& baseline_among(const std::vector<const Entry*>& entries) {
  return **std::ranges::max_element(entries, {}, [](const Entry* entry) {
    const bool is_serial = entry->row->peer == serial_peer;
    return std::tuple(!entry->is_in_doubt(), is_serial, is_serial ? 0 : entry->row->seconds.kernel);
  });
}

}  // namespace

Html speedup_figure(const Chapter& chapter) {
  const Case& shown = chapter.main_case();
  std::vector<const Entry*> entries;
  for (const Entry& entry : shown.entries) {
    if (entry.is_drawn() && std::isfinite(entry.row->verdict.bound)) entries.push_back(&entry);
  }
  if (entries.empty()) return {};
  const Entry& base = baseline_among(entries);
  if (!has_one_input(shown)) {
    std::erase_if(entries, [&](const Entry* entry) { return entry->run != base.run; });
  }
  if (entries.size() < 2) return {};
  std::vector<Clock> clocks{Clock::kernel};
  if (std::ranges::any_of(entries, [](const Entry* entry) { return has_transfers(*entry->row); })) {
    clocks.push_back(Clock::with_transfers);
  }
  RatioAxis axis;
  for (const Entry* entry : entries) {
    for (const Clock clock : clocks) axis.include(speedup_over(*base.row, *entry->row, clock));
  }

  constexpr std::array clock_names{"kernel time", "with transfers"};
  constexpr std::array opacities{1.0, 0.45};
  BarChart chart{.ticks = axis.ticks(),
                 .remark = "Log axis; error bars span the middle half of the times."};
  std::vector<Cells> numbers{{"version", "by", "speedup", "low", "high", "doubt"}};
  for (const Entry* entry : entries) {
    BarGroup& group = chart.groups.emplace_back(BarGroup{entry->name, entry->is_ours()});
    for (std::size_t k = 0; k < clocks.size(); ++k) {
      // Both would be the same.
      if (k > 0 && !has_transfers(*entry->row) && !has_transfers(*base.row)) break;
      const auto [value, low, high] = speedup_over(*base.row, *entry->row, clocks[k]);
      const std::string figure = format_figure(value) + "\u00d7";
      group.figures += k == 0 ? figure : " (" + figure + ")";
      group.bars.push_back({{axis.place_of(1), axis.place_of(value), entry->stroke.colour,
                             opacities[k] * entry->opacity(), clock_names[k],
                             std::pair(axis.place_of(low), axis.place_of(high))}});
      numbers.push_back({entry->name, clock_names[k], fmt::to_string(value), fmt::to_string(low),
                         fmt::to_string(high), entry->doubt_name()});
    }
    if (entry->is_in_doubt()) group.figures = entry->doubt_name();
  }
  for (std::size_t k = 0; clocks.size() > 1 && k < clocks.size(); ++k) {
    chart.key.push_back({.colour = neutral_colour,
                         .opacity = opacities[k],
                         .title = k == 0 ? clock_names[k] : "(with transfers)"});
  }
  return figure_of({"Speed-up of " + subject_name(*base.row),
                    {"over " + base.name, shown.name},
                    drawing_of(chart),
                    numbers});
}

}  // namespace crosslane::tool::page
