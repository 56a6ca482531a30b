#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::linear_systems {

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

}  // namespace crosslane::workloads::linear_systems
