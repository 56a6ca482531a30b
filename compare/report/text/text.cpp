#include "compare/report/text/text.hpp"

#include <fmt/format.h>
#include <crosslane/printable.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace crosslane::tool {

std::string format_figure(double value) {
  if (!(value >= 0.001 && value < 1e7)) return fmt::format("{:.3g}", value);
  // The margin keeps 9.999 from becoming 10.00.
  const int exponent = static_cast<int>(std::floor(std::log10(value * 1.0005)));
  return fmt::format("{:.{}f}", value, std::max(0, 2 - exponent));
}

std::string format_seconds(double seconds) {
  if (seconds >= 1) return format_figure(seconds) + " s";
  if (seconds >= 1e-3) return format_figure(seconds * 1e3) + " ms";
  return format_figure(seconds * 1e6) + " us";
}

std::string format_bytes(std::int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return format_figure(amount) + " " + units[unit];
}

std::string format_field(const workloads::Result::Field& field) {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, field);
}

std::string describe_ceilings(const Ceilings& ceilings) {
  const auto giga = [](std::optional<double> rate) {
    return format_figure(rate.value_or(0) / 1e9);
  };
  std::string text = fmt::format("ceilings: memory {} GB/s; f32 {} GFLOP/s", giga(ceilings.memory),
                                 giga(ceilings.f32_operations));
  if (ceilings.f64_operations)
    text += fmt::format("; f64 {} GFLOP/s", giga(ceilings.f64_operations));
  return text;
}

std::string format_columns(std::vector<Cells> lines, std::string_view alignments,
                           std::size_t heading_lines) {
  // Here already, so that the widths are those of what is printed.
  for (Cells& cells : lines) std::ranges::transform(cells, cells.begin(), printable);
  std::vector<std::size_t> widths(alignments.size());
  for (std::size_t line = lines.size(); line-- > 0;) {
    if (lines[line].size() == 1) continue;
    for (std::size_t column = 0; column < lines[line].size(); ++column) {
      if (line < heading_lines && widths[column] == 0) continue;
      const bool runs_on = column + 1 == lines[line].size() && column + 1 < widths.size() &&
                           alignments[column] == 'l';
      const std::size_t width = lines[line][column].size();
      widths[column] = std::max(widths[column], runs_on ? std::min<std::size_t>(width, 1) : width);
    }
  }
  std::string text;
  for (const Cells& cells : lines) {
    if (cells.size() == 1) text += cells[0];
    for (std::size_t column = 0; cells.size() > 1 && column < cells.size(); ++column) {
      if (widths[column] == 0) continue;
      const std::string padding(widths[column] - std::min(widths[column], cells[column].size()),
                                ' ');
      text += alignments[column] == 'r' ? padding + cells[column] : cells[column] + padding;
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace crosslane::tool
