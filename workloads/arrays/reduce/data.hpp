#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::reduce {

enum class Operator : std::uint8_t { sum, min, max };

/// The first of the least or the greatest elements, or the first NaN.
template <class T>
struct Extreme {
  T number;
  std::int64_t index;
};

/// One step as plain data.
template <class T>
struct Data {
  Operator op = Operator::sum;
  std::span<const T> x;
  /// The one that the operator gives has one element, and the other none.
  std::span<T> sum;
  std::span<Extreme<T>> extreme;
};

}  // namespace crosslane::workloads::reduce
