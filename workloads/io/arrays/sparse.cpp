#include "workloads/io/arrays/sparse.hpp"

#include <fmt/format.h>

#include <numeric>

namespace crosslane::io {

std::optional<std::size_t> SparseMatrix::first_empty_row() const {
  std::size_t expected = 0;
  for (const std::uint32_t row : row_indices) {
    if (row > expected) break;
    expected = std::size_t{row} + 1;
  }
  if (expected == rows) return std::nullopt;
  return expected;
}

std::vector<std::uint32_t> SparseMatrix::row_starts() const {
  require_memory(source, fmt::format("a matrix of {} rows", rows),
                 static_cast<double>(rows) * sizeof(std::uint32_t));
  std::vector<std::uint32_t> starts(rows + 1);
  for (const std::uint32_t row : row_indices) ++starts[std::size_t{row} + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

Array SparseMatrix::to_dense() const {
  require_memory(source, fmt::format("a dense {}x{} matrix", rows, columns),
                 static_cast<double>(rows) * static_cast<double>(columns) * sizeof(double));
  const auto expand = [&]<class T>(const std::vector<T>& entries) -> Numbers {
    std::vector<T> dense(rows * columns);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      dense[row_indices[i] * columns + column_indices[i]] = entries[i];
    }
    return dense;
  };
  return {.source = source,
          .shape = {rows, columns},
          .values = integers ? std::visit(expand, *integers) : expand(values)};
}

Array as_dense(Matrix matrix) {
  if (const auto* sparse = std::get_if<SparseMatrix>(&matrix)) return sparse->to_dense();
  return std::move(std::get<Array>(matrix));
}

}  // namespace crosslane::io
