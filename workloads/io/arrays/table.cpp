#include "workloads/io/arrays/table.hpp"

#include <fmt/format.h>

#include "workloads/io/text/text.hpp"

namespace crosslane::io {

std::optional<std::size_t> Table::find(std::string_view name) const {
  const std::string wanted = to_lower(name);
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string_view header = columns[i].name;
    if (to_lower(trim(header.substr(0, header.find_first_of("([")))) != wanted) continue;
    if (found) {
      throw UsageError(fmt::format("{}: columns {} and {} are both called {}", source, *found + 1,
                                   i + 1, excerpt(name)));
    }
    found = i;
  }
  return found;
}

std::vector<double> Table::numbers(std::size_t column, Warnings& warnings) const {
  if (column >= columns.size()) {
    throw UsageError(fmt::format("{}: column {} is needed, but the table has {}{}", source,
                                 column + 1, count_of(columns.size(), "column"), shape_hint));
  }
  if (!columns[column].fault.empty()) throw UsageError(columns[column].fault);
  return Array{.source = source, .values = columns[column].values}.take<double>(warnings);
}

}  // namespace crosslane::io
