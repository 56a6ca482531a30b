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
  };

  /// Rows by columns, of doubles.
  Array cells;
  /// In the order of the file.
  std::vector<Fault> faults;
};

[[nodiscard]] TextTable parse_text_table(const Input& input, const ReadOptions& options,
                                         Warnings& warnings);

}  // namespace crosslane::io
