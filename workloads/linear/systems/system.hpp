#pragma once

// The input of the solvers.

#include <crosslane/error.hpp>

#include "workloads/framework/vocabulary.hpp"

namespace crosslane::workloads::linear_systems {

/// The stored entries of a row.
template <class T>
struct Row {
  std::span<T> values;
  /// Empty if it is dense.
  std::span<const std::uint32_t> columns;

  [[nodiscard]] std::size_t column(std::size_t k) const { return columns.empty() ? k : columns[k]; }
};

/// A x = b for a square A, dense or sparse.
template <class T>
struct System {
  /// The file of A, for messages.
  std::string source;
  std::size_t order = 0;
  /// Each holds only its `own` rows of A, but all of the diagonal and of b.
  Ranks ranks;
  Rows own;
  /// Dense in row-major order, or the entries of compressed rows.
  Array<T> values;
  /// Both are empty for a dense matrix.
  Array<std::uint32_t> row_starts, columns;
  Array<T> diagonal, b;

  [[nodiscard]] bool is_dense() const { return row_starts.empty(); }

  [[nodiscard]] std::span<T> own_part(const Array<T>& vector) const {
    return std::span(vector).subspan(own.first, own.size());
  }

  /// One of the own rows.
  [[nodiscard]] Row<T> row(std::size_t number) const {
    number -= own.first;
    if (is_dense()) return {{&values[number * order], order}, {}};
    const std::size_t first = row_starts[number];
    const std::size_t count = row_starts[number + 1] - first;
    return {{values.data() + first, count}, {columns.data() + first, count}};
  }

  /// Calls `visit(column, value)` for each of its entries.
  template <class Visit>
  void for_each_entry(std::size_t number, Visit visit) const {
    const Row<T> entries = row(number);
    for (std::size_t k = 0; k < entries.values.size(); ++k)
      visit(entries.column(k), entries.values[k]);
  }
};

using AnySystem = std::variant<System<float>, System<double>>;

/// Reads or generates A and b, in the precision that suits the request.
[[nodiscard]] AnySystem load_system(Setup& setup);

/// A workload that takes A and b, with the generator's options after its own.
[[nodiscard]] Workload with_system(Workload solver);

template <class T>
bool is_finite(std::span<const T> values) {
  return std::ranges::all_of(values, [](T value) { return std::isfinite(value); });
}

/// Where the diagonal is strictly dominant: "row", "column", "both" or "none".
template <class T>
std::string dominance_of(const System<T>& system) {
  std::vector<double> column_sums(system.order);
  double weak_rows = 0;
  for (std::int64_t row = system.own.first; row < system.own.end; ++row) {
    double row_sum = 0;
    system.for_each_entry(row, [&](std::int64_t column, T value) {
      if (column == row) return;
      row_sum += std::abs(value);
      column_sums[column] += std::abs(value);
    });
    weak_rows += std::abs(system.diagonal[row]) > row_sum ? 0 : 1;
  }
  system.ranks.sum(column_sums);
  system.ranks.sum({&weak_rows, 1});
  const bool by_columns =
      std::ranges::equal(system.diagonal, column_sums,
                         [](T diagonal, double sum) { return std::abs(diagonal) > sum; });
  if (weak_rows == 0) return by_columns ? "both" : "row";
  return by_columns ? "column" : "none";
}

}  // namespace crosslane::workloads::linear_systems
