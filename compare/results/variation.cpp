#include "compare/results/variation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <functional>

#include "compare/results/split_list.hpp"
#include "workloads/io/text/number.hpp"

namespace crosslane::tool {
namespace {

constexpr std::size_t most_points = 1000;

[[noreturn]] void refuse_so_many_points() {
  throw UsageError(fmt::format("--vary and --sweep ask for over {} combinations", most_points));
}

std::vector<std::string> sides_of(std::string size) {
  std::ranges::replace(size, 'X', 'x');
  return split_list(size, 'x');
}

/// A finite number, which may end in K, M, G or T as a size does.
std::optional<double> scaled_number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto suffix = static_cast<char>(std::toupper(static_cast<unsigned char>(text.back())));
  const std::size_t power = std::string_view("KMGT").find(suffix) + 1;
  const auto number = io::parse_number(text.substr(0, text.size() - (power > 0 ? 1 : 0)));
  if (!number || !std::isfinite(*number)) return std::nullopt;
  return std::ldexp(*number, static_cast<int>(10 * power));
}

/// Exact beyond 2^53 too.
std::vector<std::string> whole_steps(long double first, long double last, long double stride) {
  const long double steps = std::floor((last - first) / stride);
  if (steps >= most_points) refuse_so_many_points();
  std::vector<std::string> values;
  for (int i = 0; i <= static_cast<int>(steps); ++i) {
    values.push_back(fmt::format("{:.0f}", first + i * stride));
  }
  return values;
}

std::vector<std::string> steps_of(const std::string& range) {
  const std::vector<std::string> parts = split_list(range, ':');
  const auto low = scaled_number(parts[0]);
  const auto high = scaled_number(parts[1]);
  const auto step = scaled_number(parts[2]);
  if (!low || !high || !step || *low > *high || *step <= 0) {
    throw UsageError(fmt::format(
        "--vary takes numbers LO:HI:STEP, with LO up to HI and a STEP above 0, not '{}'", range));
  }
  const auto first = io::parse_whole(parts[0]);
  const auto last = io::parse_whole(parts[1]);
  const auto stride = io::parse_whole(parts[2]);
  if (first && last && stride && *first <= *last && std::max(-*low, *high) < 0x1p63) {
    return whole_steps(*first, *last, *stride);
  }
  // Three steps of 0.1 are to reach 0.3, and to be called that.
  constexpr double rounding = 1e-9;
  const double steps = std::floor((*high - *low) / *step + rounding);
  if (steps >= most_points) refuse_so_many_points();
  std::vector<std::string> values;
  for (int i = 0; i <= static_cast<int>(steps); ++i) {
    double value = *low + i * *step;
    if (i > 0 && std::abs(value) < *step * rounding) value = 0;
    const bool whole = value == std::floor(value) && std::abs(value) < 0x1p63;
    values.push_back(whole ? fmt::format("{:.0f}", value) : fmt::format("{:.12g}", value));
  }
  return values;
}

}  // namespace

Axis parse_sweep(const std::string& text) {
  const std::vector<std::string> ends = split_list(text, ':');
  const auto refuse = [&] {
    return UsageError(fmt::format(
        "--sweep takes two sizes LO:HI, with LO from 1 to HI, such as 1K:16M, not '{}'", text));
  };
  if (ends.size() != 2) throw refuse();
  const auto counts_of = [](const std::string& size) {
    std::vector<std::int64_t> counts;
    for (const std::string& side : sides_of(size)) {
      counts.push_back(workloads::parse_count(side, "sweep"));
    }
    return counts;
  };
  std::vector<std::int64_t> sides = counts_of(ends[0]);
  const std::vector<std::int64_t> last = counts_of(ends[1]);
  if (std::ranges::count(sides, 0) > 0) throw refuse();
  Axis axis{size_option};
  while (std::ranges::equal(sides, last, std::less_equal{})) {
    axis.values.push_back(fmt::to_string(fmt::join(sides, "x")));
    for (std::int64_t& side : sides) side *= 2;
  }
  if (axis.values.empty()) throw refuse();
  return axis;
}

Axis parse_vary(const std::string& text) {
  const std::size_t name = text.starts_with("--") ? 2 : 0;
  const std::size_t equals = text.find('=');
  if (equals == name || equals == std::string::npos) {
    throw UsageError(fmt::format(
        "--vary takes OPTION=a,b,c or OPTION=LO:HI:STEP, such as threads=1,2,4, not '{}'", text));
  }
  const std::string list = text.substr(equals + 1);
  const bool is_range = std::ranges::count(list, ':') == 2 && std::ranges::count(list, ',') == 0;
  Axis axis{text.substr(name, equals - name), is_range ? steps_of(list) : split_list(list)};
  for (const std::string& value : axis.values) {
    if (value.empty()) throw UsageError(fmt::format("--vary {} has an empty value", text));
    if (std::ranges::count(axis.values, value) > 1) {
      throw UsageError(fmt::format("--vary {} has the value {} twice", text, value));
    }
  }
  return axis;
}

std::vector<Point> points_of(const std::vector<Axis>& axes) {
  std::vector<Point> points(1);
  for (const Axis& axis : axes) {
    if (std::ranges::count(axes, axis.option, &Axis::option) > 1) {
      throw UsageError(fmt::format("--{} is varied twice", axis.option));
    }
    if (points.size() * axis.values.size() > most_points) refuse_so_many_points();
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (const std::string& value : axis.values) {
        longer.emplace_back(point).push_back({axis.option, value});
      }
    }
    points = std::move(longer);
  }
  return points;
}

std::optional<double> magnitude_of(std::string_view value) {
  double product = 1;
  for (const std::string& side : sides_of(std::string(value))) {
    const std::optional<double> number = scaled_number(side);
    if (!number) return std::nullopt;
    product *= *number;
  }
  return product;
}

std::string value_of(const Point& point, std::string_view option) {
  const auto found = std::ranges::find(point, option, &Varied::option);
  return found == point.end() ? "" : found->value;
}

Point without(Point point, std::string_view option) {
  std::erase_if(point, [&](const Varied& varied) { return varied.option == option; });
  return point;
}

std::string describe_point(const Point& point) {
  std::string text;
  for (const auto& [option, value] : point) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", option, value);
  }
  return text;
}

}  // namespace crosslane::tool
