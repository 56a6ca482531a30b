#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace crosslane::compare {

/// How integer results may have been rounded.
enum class Rounding : std::uint8_t {
  /// As the workload defines it.
  defined,
  /// Up or down, as a library sees fit: each pass may be off by one level.
  either_way,
};

/// How far a step's output lies from the reference.
struct Verdict {
  /// The worst error: relative to the sum of the terms' magnitudes, or in levels for integers.
  double error = 0;
  double bound = 0;
  /// True where only a seeded sample of the outputs was looked at.
  bool sampled = false;

  /// False for an error that is NaN, too.
  [[nodiscard]] bool passed() const { return error <= bound; }

  /// Takes in one more error. A NaN stays.
  void include(double other) {
    if (error >= 0 && !(other <= error)) error = other;
  }
};

template <class T>
inline constexpr double unit_roundoff = std::numeric_limits<T>::epsilon() / 2.0;

/// The bound for a sum of `terms` numbers that is as accurate as pairwise summation.
template <class T>
double sum_bound(double terms) {
  return (std::log2(std::fmax(terms, 1)) + 16) * unit_roundoff<T>;
}

/// The type in which references for T are computed.
template <class T>
using Wider = std::conditional_t<sizeof(T) == sizeof(float), double, long double>;

/// The error of `got`, relative to the sum of the terms' magnitudes. Where the right answer is not
/// finite in T, the same infinity or any NaN has none. Underflow is not counted.
template <class T>
double relative_error(T got, Wider<T> right, Wider<T> magnitude) {
  if (got == static_cast<T>(right) || (std::isnan(got) && std::isnan(right))) return 0;
  const Wider<T> difference = std::abs(got - right);
  if (difference < std::numeric_limits<T>::min()) return 0;
  return static_cast<double>(difference / magnitude);
}

}  // namespace crosslane::compare
