#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "workloads/io/array.hpp"
#include "workloads/io/input.hpp"

namespace crosslane::io {

struct TextTable {
  /// The first cell of a column that is not a number.
  struct Fault {
    std::size_t column;
    std::string message;
    /// The column holds only words: names or remarks rather than spoilt numbers.
    bool only_words = false;
  };

  /// Rows by columns, of doubles.
  Array cells;
  /// In the order of the file.
  std::vector<Fault> faults;
};

[[nodiscard]] TextTable parse_text_table(const Input& input, const ReadOptions& options,
                                         Warnings& warnings);

/// Removes the other columns of `TextTable::cells`, with their names.
void keep_columns(Array& cells, const std::vector<bool>& kept);

}  // namespace crosslane::io
