#include "compare/report/text/pairing_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compare/report/text/fitting.hpp"

namespace crosslane::tool {

std::vector<Cells> pairing_cells(const std::vector<Pairing>& pairings) {
  std::vector<Cells> lines;
  const auto add_line = [&](const std::string& label, const auto& cell_of) {
    std::ranges::transform(pairings, std::back_inserter(lines.emplace_back(Cells{label})), cell_of);
  };
  add_line("ours on", [](const Pairing& one) { return one.device; });
  add_line("against", [](const Pairing& one) {
    return one.rival_peer.empty() ? one.rival_device : one.rival_peer;
  });
  if (std::ranges::any_of(pairings, [](const Pairing& one) { return !one.varied.empty(); })) {
    add_line("at", [](const Pairing& one) { return describe_point(one.varied); });
  }
  Cells names;
  for (const Pairing& pairing : pairings) {
    for (const Pairing::Ratio& ratio : pairing.ratios) {
      if (std::ranges::count(names, ratio.workload) == 0) names.push_back(ratio.workload);
    }
  }
  for (const std::string& name : names) {
    add_line("  " + name, [&](const Pairing& one) {
      const auto ratio = std::ranges::find(one.ratios, name, &Pairing::Ratio::workload);
      return ratio != one.ratios.end() && ratio->value ? format_figure(*ratio->value) : "none";
    });
  }
  add_line("kernels counted", [&](const Pairing& one) {
    const auto has_value = [](const Pairing::Ratio& ratio) { return ratio.value.has_value(); };
    return fmt::format("{} of {}", std::ranges::count_if(one.ratios, has_value), names.size());
  });
  add_line("geometric mean", [](const Pairing& one) { return format_figure(one.mean()); });
  add_line("worst", [](const Pairing& one) { return format_figure(*one.worst().value); });
  add_line("worst kernel", [](const Pairing& one) { return one.worst().workload; });
  return lines;
}

std::string pairing_caption() {
  return fmt::format(
      "The other's time over ours: above 1, ours is ahead. In a mean, no kernel counts above {}.",
      highest_counted_ratio);
}

std::string pairing_table(const std::vector<Pairing>& pairings) {
  if (pairings.empty()) return "";
  // As many tables as it takes to fit the terminal.
  std::string text;
  for (auto first = pairings.begin(); first != pairings.end();) {
    const auto table_until = [&](auto end) {
      return format_columns(pairing_cells({first, end}), "l" + std::string(end - first, 'r'));
    };
    auto end = first + 1;
    while (end != pairings.end() && fits_terminal(table_until(end + 1))) ++end;
    text += '\n' + table_until(end);
    first = end;
  }
  return text + '\n' + paragraph(pairing_caption(), "", 0);
}

}  // namespace crosslane::tool
