#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "workloads/io/input.hpp"
#include "workloads/io/reading.hpp"

namespace crosslane::io {

/// How a text table is arranged, as its first rows show.
struct TableLayout {
  char separator = ',';
  /// Where the data begins; zero when there is only a header.
  std::size_t first_data_line = 0;
  std::vector<std::string> header;
  /// A line above the data that is left out although it may matter; zero if there is none.
  std::size_t doubtful_line = 0;
};

[[nodiscard]] TableLayout find_layout(const Input& input, const ReadOptions& options);

}  // namespace crosslane::io
