#pragma once

#include <crosslane/ranks.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/io/arrays/sparse.hpp"

namespace crosslane::workloads::linear_systems {

/// A x = b for a square A, dense or sparse.
template <class T>
struct LinearSystem {
  /// The file of A, for messages.
  std::string source;
  std::size_t order = 0;
  /// Each holds only its `own` rows of A, but all of the diagonal and of b.
  Ranks ranks;
  Rows own;
  /// Dense in row-major order, or the entries of compressed rows.
  HostArray<T> values;
  /// Both are empty for a dense matrix.
  HostArray<std::uint32_t> row_starts, columns;
  HostArray<T> diagonal, b;

  [[nodiscard]] bool is_dense() const { return row_starts.empty(); }

  [[nodiscard]] Hasher hasher() const {
    return Hasher().add_array(values).add_array(row_starts).add_array(columns).add_array(b);
  }

  /// Calls `visit(column, value)` for each stored entry of one of the own rows.
  template <class Visit>
  void for_each_entry(std::size_t row, Visit visit) const {
    row -= own.first;
    if (is_dense()) {
      for (std::size_t j = 0; j < order; ++j) visit(j, values[row * order + j]);
    } else {
      for (std::size_t k = row_starts[row]; k < row_starts[row + 1]; ++k) {
        visit(std::size_t{columns[k]}, values[k]);
      }
    }
  }
};

/// Without `b`, a matrix with one column more than rows is [A | b], and otherwise the solution is
/// to be all ones. `a` has only the own rows. Throws `UsageError`.
template <class T>
[[nodiscard]] LinearSystem<T> system_of(io::Matrix& a, std::optional<io::Array>& b,
                                        const Ranks& ranks, io::Warnings& warnings);

struct Recipe {
  std::size_t order = 0;
  /// Entries beside the diagonal in each row of a sparse matrix; nothing for a dense one.
  std::optional<std::size_t> neighbours;
  /// The diagonal over the sum of the rest of its row.
  double dominance = 0;
  std::uint64_t seed = 0;
};

/// Entries from [0, 1) beside the diagonal, and a solution of all ones. Throws `UsageError`.
template <class T>
[[nodiscard]] LinearSystem<T> generate_system(const Recipe& recipe, const Ranks& ranks);

/// Throws `UsageError` for a zero on the diagonal.
template <class T>
void require_diagonal(const LinearSystem<T>& system);

/// Where the diagonal is strictly dominant: "row", "column", "both" or "none".
template <class T>
[[nodiscard]] std::string dominance_of(const LinearSystem<T>& system);

}  // namespace crosslane::workloads::linear_systems
