#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads {
namespace gemm {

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

}  // namespace gemm

namespace linear_systems {

/// One step of an iteration as peers see it. By itself it stands for Jacobi's, which is
/// next = x + (b - A x) / diagonal. The check admits the rounding errors of this form, in which the
/// product includes the diagonal.
template <class T>
struct Data {
  /// All of A: dense in row-major order, or the entries of its compressed rows.
  std::span<const T> values;
  /// Both are empty for a dense matrix.
  std::span<const std::uint32_t> row_starts;
  std::span<const std::uint32_t> columns;
  std::span<const T> diagonal;
  std::span<const T> b;
  /// Seeded and not zero, so that the step's result depends on all of A.
  std::span<const T> x;
  std::span<T> next;

  [[nodiscard]] bool is_dense() const { return row_starts.empty(); }
};

}  // namespace linear_systems

namespace gauss_seidel {

/// One sweep as peers see it: each row meets the new components of the rows before it.
template <class T>
struct Data {
  linear_systems::Data<T> step;
  /// False where the rows take their turns by colour.
  bool in_order = true;
};

}  // namespace gauss_seidel

namespace lu {

/// One step as peers see it: factor a copy of A, and solve A x = b.
template <class T>
struct Data {
  /// Dense, in row-major order.
  std::span<const T> a;
  std::span<const T> b;
  std::span<T> x;
};

}  // namespace lu
}  // namespace crosslane::workloads
