#pragma once

// Pivots are chosen by the sizes of the rows, which unknowns of very different scales distort. What
// follows the timed step makes up for that.

#include <crosslane/algorithms/lu.hpp>

#include <optional>

#include "workloads/linear/lu/data.hpp"

namespace crosslane::workloads::lu {

struct Outcome {
  std::optional<std::int64_t> singular_column;
  /// Relative to b.
  double residual = 0;
  /// Whether half the digits of an equation are lost.
  bool misses_equations = false;
};

/// Judges the x that `lu` has found, and improves it where an equation does not hold within the
/// rounding of its terms. It may factor again; `factors` is the matrix that `lu` refers to.
template <class T>
[[nodiscard]] Outcome settle(const Device& device, Lu<T>& lu, const View<T, 2>& factors,
                             const Data<T>& data);

}  // namespace crosslane::workloads::lu
