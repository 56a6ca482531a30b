#pragma once

// One step of each workload as plain data, which is how peers see it.

#include <cmath>
#include <cstdint>
#include <span>

namespace crosslane::workloads {
namespace bandwidth {

enum class Operation : std::uint8_t {
  copy,          ///< out = a
  scale,         ///< out = constant * a
  add,           ///< out = a + b
  add_constant,  ///< out = a + constant
  triad,         ///< out = a + constant * b
  dot,           ///< out[0] = the sum of a * b
};

template <class T>
struct Data {
  Operation operation = Operation::copy;
  std::span<const T> a;
  /// Empty where the operation has one input.
  std::span<const T> b;
  T constant = 0;
  std::span<T> out;
};

}  // namespace bandwidth

namespace reduce {

enum class Operator : std::uint8_t { sum, min, max };

/// The first of the least or the greatest elements, or the first NaN.
template <class T>
struct Extreme {
  T number;
  std::int64_t index;
};

template <class T>
struct Data {
  Operator op = Operator::sum;
  std::span<const T> x;
  /// The one that the operator gives has one element, and the other none.
  std::span<T> sum;
  std::span<Extreme<T>> extreme;
};

}  // namespace reduce

namespace scan {

template <class T>
struct Data {
  bool exclusive = false;
  std::span<const T> x;
  std::span<T> sums;
};

}  // namespace scan

namespace sort {

template <class T>
struct Data {
  bool wants_indices = false;
  std::span<const T> x;
  /// The one that is wanted is as long as `x`, and the other empty.
  std::span<T> sorted;
  std::span<std::uint64_t> indices;
};

/// The order of the result: NaN last, and the two zeros equal.
template <class T>
bool precedes(T a, T b) {
  return a < b || (std::isnan(b) && !std::isnan(a));
}

}  // namespace sort

namespace histogram {

/// Bin k counts the values from `edges[k]` up to `edges[k + 1]`, which only the last bin includes.
template <class T>
struct Data {
  std::span<const T> values;
  /// Rising evenly, but for rounding.
  std::span<const T> edges;
  std::span<std::uint64_t> counts;

  /// Times a value's distance from the first edge, it is about the value's bin.
  [[nodiscard]] T scale() const {
    return static_cast<T>(counts.size()) / (edges.back() - edges.front());
  }
};

}  // namespace histogram
}  // namespace crosslane::workloads
