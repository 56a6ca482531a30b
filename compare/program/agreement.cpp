#include "compare/program/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace crosslane::tool::programs {
namespace {

using builder::Type;
using observation::Series;
using observation::Snapshot;

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// 0 for an integer.
double usual_bound(Type type) {
  switch (type) {
    case Type::f64: return 1e-10;
    case Type::f32: return 1e-4;
    case Type::f16: return 4e-3;
    case Type::bf16: return 3e-2;
    default: return 0;
  }
}

/// Of the numbers in the `index`th block, which is at least as long as the series' own.
double sum_at(const Series& series, std::int64_t block, std::int64_t index) {
  if (block == series.block) return series.sums[index];
  const std::int64_t parts = block / series.block;
  double sum = 0;
  for (std::int64_t k = index * parts; k < std::min((index + 1) * parts, std::ssize(series.sums));
       ++k) {
    if (series.block > 1 || std::isfinite(series.sums[k])) sum += series.sums[k];
  }
  return sum;
}

double error_between(double a, double b, double least_scale) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  if (!std::isfinite(a) || !std::isfinite(b)) return unbounded;
  return std::abs(a - b) / std::max({std::abs(a), std::abs(b), least_scale});
}

Deviation deviation_in(const Series& expected, const Series& found, Tolerance tolerance) {
  const std::int64_t block = std::max(expected.block, found.block);
  const double bound = bound_for(expected.type, tolerance);
  const double least_scale = expected.typical * std::sqrt(block);
  Deviation deviation{.bound = bound, .count = expected.count};
  for (std::int64_t index = 0; index * block < expected.count; ++index) {
    const double error =
        error_between(sum_at(expected, block, index), sum_at(found, block, index), least_scale);
    if (error <= deviation.error) continue;
    deviation.error = error;
    deviation.first = index * block;
    deviation.count = std::min(block, expected.count - deviation.first);
  }
  const bool is_real = usual_bound(expected.type) > 0;
  if (expected.exact_hash == found.exact_hash) {
    // Sums of equal integers may still be rounded in two ways.
    if (!is_real) deviation.error = 0;
  } else if (is_real && deviation.error != unbounded) {
    deviation = {.error = unbounded, .bound = bound, .count = expected.count};
  } else {
    deviation.error = std::max(deviation.error, 0x1p-64);
  }
  return deviation;
}

std::string number_at(const Series& series, std::int64_t index) {
  // The sum made a zero of either sign positive, and its sign has no meaning.
  const double number = series.sums[index] * observation::sign_at(index) + 0;
  if (std::isnan(number)) return "nan";
  const bool is_narrow = series.type != Type::f64 && usual_bound(series.type) > 0;
  return is_narrow ? fmt::to_string(static_cast<float>(number)) : fmt::to_string(number);
}

}  // namespace

bool Deviation::is_wider_than(const Deviation& other) const {
  const auto width = [](const Deviation& deviation) {
    return std::pair(deviation.error > 0 ? deviation.error / deviation.bound : 0,
                     std::max(deviation.error, deviation.bound));
  };
  return width(*this) > width(other);
}

double bound_for(Type type, Tolerance tolerance) { return tolerance.value_or(usual_bound(type)); }

std::optional<Deviation> deviation_between(const Snapshot& expected, const Snapshot& found,
                                           Tolerance tolerance) {
  Deviation worst;
  if (expected.hash == found.hash) {
    for (const Series& series : expected.series)
      worst.bound = std::max(worst.bound, bound_for(series.type, tolerance));
    return worst;
  }
  const auto shape = [](const Series& s) { return std::tuple(s.type, s.offset, s.pitch, s.count); };
  if (!std::ranges::equal(expected.series, found.series, {}, shape, shape)) return std::nullopt;
  for (std::size_t k = 0; k < expected.series.size(); ++k) {
    Deviation deviation = deviation_in(expected.series[k], found.series[k], tolerance);
    deviation.series = k;
    if (deviation.is_wider_than(worst)) worst = deviation;
  }
  return worst;
}

std::string describe_deviation(const Deviation& deviation, const Snapshot& expected,
                               const Snapshot& found) {
  const Series& was = expected.series[deviation.series];
  const Series& is = found.series[deviation.series];
  const std::string_view type = builder::name_of(was.type);
  const bool is_member = was.pitch != builder::size_of(was.type);
  const std::string subject = is_member
                                  ? fmt::format("the {} at byte {} of element", type, was.offset)
                                  : fmt::format("{} number", type);
  if (deviation.count > 1 || was.block > 1 || is.block > 1) {
    return fmt::format("{}s {} to {} differ{}", subject, deviation.first,
                       deviation.first + deviation.count - 1,
                       deviation.error == unbounded ? " in which are finite" : "");
  }
  return fmt::format("{} {} is {}, not {}", subject, deviation.first,
                     number_at(is, deviation.first), number_at(was, deviation.first));
}

}  // namespace crosslane::tool::programs
