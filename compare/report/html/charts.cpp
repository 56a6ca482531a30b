#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "compare/report/html/figure.hpp"
#include "compare/report/html/parts.hpp"
#include "compare/results/standings.hpp"
#include "workloads/io/text/number.hpp"

namespace crosslane::tool::page {
namespace {

using compare::Series;
using Coordinates = std::map<std::string, std::string>;

/// The entries that differ in one option only, by its value.
struct Slice {
  std::string option;
  /// The other varied options.
  std::string held;
  std::vector<std::string> values;
  std::vector<std::pair<std::size_t, const Entry*>> points;
};

Coordinates coordinates_of(const Row& row) {
  Coordinates result;
  for (const auto& [option, value] : row.varied) result[option] = value;
  // Beside a varied option, a size that is not swept may follow from that option.
  if (result.empty() || result.contains(size_option)) result[size_option] = row.facts.size;
  result.try_emplace("precision", row.facts.type);
  return result;
}

std::vector<Slice> slices_along(const std::string& option, const Chapter& chapter) {
  std::vector<Slice> slices;
  for (const Case& one : chapter.cases) {
    for (const Entry& entry : one.entries) {
      Coordinates others = coordinates_of(*entry.row);
      const auto own = others.extract(option);
      if (!own || !entry.is_drawn()) continue;
      std::string held;
      for (const auto& [name, value] : others) {
        if (!held.empty()) held += ", ";
        held += name == "precision" ? value : name + " " + value;
      }
      Slice& slice = find_or_add(slices, &Slice::held, held);
      slice.option = option;
      const std::size_t at = std::ranges::find(slice.values, own.mapped()) - slice.values.begin();
      if (at == slice.values.size()) slice.values.push_back(own.mapped());
      slice.points.emplace_back(at, &entry);
    }
  }
  std::erase_if(slices, [](const Slice& slice) { return slice.values.size() < 2; });
  return slices;
}

/// "16M" for 16777216, as `--size` takes it.
std::string short_size(const std::string& value) {
  double count = io::parse_number(value).value_or(0);
  std::string text = value;
  for (const char unit : {'K', 'M', 'G', 'T'}) {
    if (count < 1024 || std::fmod(count, 1024) != 0) break;
    count /= 1024;
    text = fmt::format("{}{}", count, unit);
  }
  return text;
}

std::string with_prefix(double value, const char* unit) {
  constexpr std::array prefixes{"n", "u", "m", "", "k", "M", "G", "T", "P"};
  const int step = static_cast<int>(std::clamp(std::floor(std::log10(value * 1.001) / 3), -3., 5.));
  return fmt::format("{:g} {}{}", value / std::pow(1000, step), prefixes[step + 3], unit);
}

Stroke stroke_of(const Entry& entry) {
  Stroke stroke = entry.stroke;
  stroke.is_faint = entry.is_in_doubt();
  return stroke;
}

const char* remark_on(const Figure& figure) {
  return std::ranges::any_of(figure.strokes, &Stroke::is_faint) ? "faint points are in doubt" : "";
}

Html time_figure(const Slice& slice, bool with_transfers) {
  const std::string& option = slice.option;
  std::vector<double> places;
  places.reserve(slice.values.size());
  for (const std::string& value : slice.values) places.push_back(magnitude_of(value).value_or(NAN));
  const bool numeric = std::ranges::all_of(places, [](double x) { return std::isfinite(x); });
  Figure figure{.chart = {with_transfers ? "Time with transfers" : "Kernel time",
                          {option},
                          {.logarithmic = true}},
                .y_label = [](double seconds) { return with_prefix(seconds, "s"); }};
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (!numeric) places[k] = static_cast<double>(k);
    figure.x_labels[places[k]] =
        option == size_option ? short_size(slice.values[k]) : slice.values[k];
  }
  const auto [least, most] = std::ranges::minmax(places);
  figure.chart.x.logarithmic = least > 0 && most >= 16 * least;

  std::multimap<double, const Entry*> in_order;
  for (const auto& [value, entry] : slice.points) in_order.emplace(places[value], entry);
  std::vector<Cells> numbers{{"version", option, "seconds", "doubt"}};
  for (const auto& [place, entry] : in_order) {
    // A time that is in doubt stays off the line.
    Series& series = find_or_add(figure.chart.series, &Series::name, entry->marked(entry->name));
    if (series.x.empty()) figure.strokes.push_back(stroke_of(*entry));
    if (entry->is_in_doubt()) series.mark = Series::Mark::dots;
    const Seconds& seconds = entry->row->seconds;
    series.x.push_back(place);
    series.y.push_back(with_transfers ? seconds.with_transfers() : seconds.kernel);
    numbers.push_back({entry->name, coordinates_of(*entry->row)[option],
                       fmt::to_string(series.y.back()), entry->doubt_name()});
  }
  const std::string& workload = slice.points[0].second->row->workload;
  return figure_of(
      {figure.chart.title,
       {fmt::format("of {} against {}", workload, option), slice.held, remark_on(figure)},
       drawing_of(figure),
       numbers,
       legend_drawing(figure)});
}

/// The device's roof, if both of its limits were measured.
std::optional<Series> roof_of(const Entry& entry, double intensity) {
  const CeilingsByDevice& known = entry.run->machine.ceilings;
  if (!known.contains(entry.row->device)) return std::nullopt;
  const Ceilings& ceilings = known.at(entry.row->device);
  const double memory = ceilings.memory.value_or(0);
  const double peak =
      (entry.row->facts.type == "f64" ? ceilings.f64_operations : ceilings.f32_operations)
          .value_or(0);
  if (!(memory > 0 && peak > 0)) return std::nullopt;
  const double ridge = peak / memory;
  const double left = std::min({intensity / 3, ridge / 2, 0.1});
  const double right = std::max({intensity * 3, ridge * 2, 100.0});
  return Series{
      .name = entry.device + " roof", .x = {left, ridge, right}, .y = {left * memory, peak, peak}};
}

}  // namespace

Html time_figures(const Chapter& chapter) {
  std::set<std::string> options;
  for (const Case& one : chapter.cases) {
    for (const auto& [option, value] : coordinates_of(*one.entries[0].row)) options.insert(option);
  }
  std::multimap<std::size_t, std::vector<Slice>, std::greater<>> by_length;
  for (const std::string& option : options) {
    std::vector<Slice> slices = slices_along(option, chapter);
    if (!slices.empty()) by_length.emplace(slices[0].values.size(), std::move(slices));
  }
  Html figures;
  for (auto& [length, slices] : by_length) {
    // Only the longest axis is drawn for several settings of the others; the tables hold the rest.
    constexpr std::size_t most_slices = 4;
    if (!figures.empty() || slices.size() > most_slices) slices = {slices.back()};
    for (const Slice& slice : slices) {
      figures += time_figure(slice, false);
      const auto copies = [](const auto& point) { return has_transfers(*point.second->row); };
      if (std::ranges::any_of(slice.points, copies)) figures += time_figure(slice, true);
    }
  }
  return figures;
}

Html roofline_figure(const Case& shown) {
  Figure figure{.chart = {"Roofline", {"operations a byte", true}, {.logarithmic = true}},
                .y_label = [](double rate) { return with_prefix(rate, ""); }};
  std::set<std::string> roofed;
  for (const Entry& entry : shown.entries) {
    const workloads::Cost& cost = entry.row->facts.cost;
    if (!entry.is_drawn() || cost.operations == 0 || cost.bytes == 0) continue;
    const double intensity = cost.operations / cost.bytes;
    figure.chart.series.push_back({entry.marked(entry.name),
                                   Series::Mark::dots,
                                   {intensity},
                                   {cost.operations / entry.row->seconds.kernel}});
    figure.strokes.push_back(stroke_of(entry));
    const std::optional<Series> roof = roof_of(entry, intensity);
    if (!roof || !roofed.insert(entry.device).second) continue;
    figure.chart.series.push_back(*roof);
    figure.strokes.push_back({.colour = entry.stroke.colour, .has_points = false});
  }
  if (roofed.empty()) return {};
  std::vector<Cells> numbers{{"series", "operations_per_byte", "operations_per_second"}};
  for (const Series& series : figure.chart.series) {
    for (std::size_t k = 0; k < series.x.size(); ++k) {
      numbers.push_back({series.name, fmt::to_string(series.x[k]), fmt::to_string(series.y[k])});
    }
  }
  return figure_of({figure.chart.title,
                    {"of " + shown.entries[0].row->workload, "operations a second", shown.name,
                     remark_on(figure)},
                    drawing_of(figure),
                    numbers,
                    legend_drawing(figure)});
}

}  // namespace crosslane::tool::page
