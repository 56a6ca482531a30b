#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace crosslane::ir {

/// A row of properties, with a `key` and a `name`, for each member of an enum.
template <class Row, std::size_t Count>
struct Table {
  using Key = decltype(Row::key);

  /// The rows may come in any order, but no member may lack one.
  consteval explicit Table(const Row (&given)[Count]) {
    for (const Row& row : given) rows.at(static_cast<std::size_t>(row.key)) = row;
    for (const Row& row : rows) static_cast<void>(row.name.at(0));
  }

  constexpr const Row& operator[](Key key) const { return rows[static_cast<std::size_t>(key)]; }

  /// Null if no row has this name.
  [[nodiscard]] constexpr const Row* find(std::string_view name) const {
    const auto row = std::ranges::find(rows, name, &Row::name);
    return row == rows.end() ? nullptr : &*row;
  }

  std::array<Row, Count> rows{};
};

template <class Row, std::size_t Count>
consteval Table<Row, Count> table_of(const Row (&rows)[Count]) {
  return Table<Row, Count>(rows);
}

}  // namespace crosslane::ir
