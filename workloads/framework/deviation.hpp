#pragma once

// How far numbers lie from those that they should be, where nothing is known of how they arose.

#include <crosslane/tuner.hpp>

#include <cmath>
#include <cstddef>
#include <limits>

namespace crosslane::workloads {

/// For the type that a row names. Whatever names no real type gets that of "f32".
inline double usual_tolerance(std::string_view name) {
  using detail::Type;
  for (const Type type : {Type::f16, Type::bf16, Type::f64}) {
    if (name == builder::name_of(type)) return detail::usual_tolerance(type);
  }
  return detail::usual_tolerance(Type::f32);
}

/// The mean of the finite magnitudes among `count` numbers.
template <class Number>
double mean_magnitude(std::size_t count, Number number) {
  long double sum = 0;
  std::size_t finite = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double value = number(i);
    if (!std::isfinite(value)) continue;
    sum += std::abs(value);
    ++finite;
  }
  return finite == 0 ? 0 : static_cast<double>(sum / finite);
}

/// A NaN matches a NaN, and an infinity itself; beside anything else, each is infinitely far.
template <class T>
double absolute_deviation(T got, T right) {
  if (got == right || (std::isnan(got) && std::isnan(right))) return 0;
  const auto difference = static_cast<double>(std::abs(got - right));
  return std::isnan(difference) ? std::numeric_limits<double>::infinity() : difference;
}

/// Relative to the right number, or to the mean magnitude of its kind if that is more: a sum that
/// has cancelled keeps the rounding errors of its terms.
inline double relative_deviation(double got, double right, double mean) {
  const double difference = absolute_deviation(got, right);
  if (difference == 0 || std::isinf(difference)) return difference;
  return difference / std::fmax(std::abs(right), mean);
}

}  // namespace crosslane::workloads
