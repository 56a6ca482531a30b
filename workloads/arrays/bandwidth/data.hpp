#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::bandwidth {

enum class Operation : std::uint8_t {
  copy,          ///< out = a
  scale,         ///< out = constant * a
  add,           ///< out = a + b
  add_constant,  ///< out = a + constant
  triad,         ///< out = a + constant * b
  dot,           ///< out[0] = the sum of a * b
};

/// One step as plain data.
template <class T>
struct Data {
  Operation operation = Operation::copy;
  std::span<const T> a;
  /// Empty where the operation has one input.
  std::span<const T> b;
  T constant = 0;
  std::span<T> out;
};

}  // namespace crosslane::workloads::bandwidth
