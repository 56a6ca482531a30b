#pragma once

#include "workloads/io/arrays/array.hpp"

namespace crosslane::io {

/// The entries of a matrix, sorted by row and then by column, indexed from 0. Symmetry is
/// expanded and repeated entries are added up. With `row_starts()` this is CSR.
struct SparseMatrix {
  std::string source;
  std::size_t rows = 0;  ///< Below 2^31, like `columns`.
  std::size_t columns = 0;
  std::vector<std::uint32_t> row_indices;
  std::vector<std::uint32_t> column_indices;
  std::vector<double> values;
  /// The same values exactly, if the file holds integers.
  std::optional<Numbers> integers;

  /// Ask this before allocating anything by `rows`: a tiny file may declare a huge order.
  [[nodiscard]] std::optional<std::size_t> first_empty_row() const;
  /// Where each row begins in the entries, and their count at the end.
  [[nodiscard]] std::vector<std::uint32_t> row_starts() const;
  /// Throws UsageError when memory cannot hold the result.
  [[nodiscard]] Array to_dense() const;
};

using Matrix = std::variant<Array, SparseMatrix>;

/// Like `read_array`, but a Matrix Market coordinate file stays sparse, and a text table of one
/// row or column keeps both extents. With `choose`, a sparse matrix has only those rows' entries.
[[nodiscard]] Matrix read_matrix(const std::string& path, const ReadOptions& options,
                                 Warnings& warnings, const ChooseRows& choose = {});

/// Expands a sparse matrix if memory allows.
[[nodiscard]] Array as_dense(Matrix matrix);

}  // namespace crosslane::io
