#pragma once

#include "workloads/io/reading.hpp"
#include "workloads/io/text/records.hpp"

namespace crosslane::io {

/// How a text table is arranged, as its first rows show.
struct TableLayout {
  /// Without a first line such as `sep=;`.
  std::string_view text;
  char separator = ',';
  /// Commas separate only for want of anything else.
  bool commas_may_be_decimal = false;
  bool has_labels = false;
  std::size_t columns = 0;
  /// Its line is zero if there is none.
  Record header;
  std::vector<std::string> names;
  std::size_t first_data_line = SIZE_MAX;
};

[[nodiscard]] TableLayout find_layout(std::string_view text, const ReadOptions& options);

/// The cells of a row as the names of a table's columns, or nothing if they do not fit.
[[nodiscard]] std::vector<std::string> names_in(const Record& row, char separator,
                                                std::size_t least, std::size_t most);

/// Of the cells, how many are meant as numbers.
[[nodiscard]] std::size_t count_numbers(const Record& row);

/// Whether the cells from `first` on are 0, 1, 2 and so on, as pandas names columns.
[[nodiscard]] bool counts_columns(const Record& row, std::size_t first);

}  // namespace crosslane::io
