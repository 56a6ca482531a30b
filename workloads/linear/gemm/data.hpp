#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::gemm {

/// A matrix as it is stored, in packed rows.
template <class T>
struct Factor {
  std::span<const T> values;
  std::int64_t rows = 0, columns = 0;
  /// Whether it enters the product transposed.
  bool transposed = false;
};

/// One step as peers see it: result = alpha A B + beta C.
template <class T>
struct Data {
  Factor<T> a, b;
  /// Empty where beta is 0.
  std::span<const T> c;
  std::span<T> result;
  T alpha = 1, beta = 0;

  [[nodiscard]] std::int64_t rows() const { return a.transposed ? a.columns : a.rows; }
  [[nodiscard]] std::int64_t columns() const { return b.transposed ? b.rows : b.columns; }
  [[nodiscard]] std::int64_t terms() const { return a.transposed ? a.rows : a.columns; }
};

}  // namespace crosslane::workloads::gemm
