#pragma once

#include "workloads/io/arrays/array.hpp"

namespace crosslane::io {

/// Columns of which only some need hold numbers: names and dates do no harm until asked for.
struct Table {
  struct Column {
    /// As in the header; empty without one.
    std::string name;
    Numbers values;
    /// Why the column is not numeric, with file, line and column; empty if it is.
    std::string fault;
  };

  std::string source;
  std::size_t rows = 0;
  std::vector<Column> columns;
  bool has_header = false;
  /// Whether the names come from a comment, which may as well be prose.
  bool header_is_comment = false;
  /// The comments and the skipped lines above the data.
  std::string notes;
  /// Whether the file stored f32.
  bool is_f32 = false;
  /// As `Array::shape_hint`.
  std::string shape_hint;

  /// The column whose header is `name`, ignoring case and units in brackets: "vx" finds
  /// "VX (km/s)". Throws UsageError when two columns match.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// The numbers of a column, counted from 0. Throws UsageError if it holds anything else.
  [[nodiscard]] std::vector<double> numbers(std::size_t column, Warnings& warnings) const;
};

/// Reads what `read_array` reads, as columns. A single row of text stays a row, and a
/// one-dimensional NPY is one column.
[[nodiscard]] Table read_table(const std::string& path, const ReadOptions& options,
                               Warnings& warnings);

}  // namespace crosslane::io
