#include "workloads/io/cell.hpp"

#include <algorithm>
#include <string>

#include "workloads/io/number.hpp"
#include "workloads/io/records.hpp"
#include "workloads/io/text.hpp"

namespace crosslane::io {
namespace {

/// Whether `text` is one to three digits, then groups of three, each after `group_mark`.
bool is_grouped_integer(std::string_view text, char group_mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text.starts_with('0')) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool between_groups = (text.size() - i) % 4 == 0;
    if (between_groups ? text[i] != group_mark : !is_digit(text[i])) return false;
  }
  return true;
}

std::optional<CellNumber> parse_grouped(std::string_view cell, char group_mark, char decimal_mark) {
  if (!is_grouped_integer(cell.substr(0, cell.find(decimal_mark)), group_mark)) return std::nullopt;
  std::string digits(cell);
  std::erase(digits, group_mark);
  const auto value = parse_number(digits, decimal_mark);
  if (!value) return std::nullopt;
  const bool mark_is_known =
      group_mark == '.' || group_mark == ',' || cell.find(decimal_mark) != std::string_view::npos;
  return CellNumber{*value, mark_is_known ? decimal_mark : '\0'};
}

}  // namespace

std::optional<CellNumber> parse_cell(std::string_view cell, char separator) {
  for (const char mark : {'.', ','}) {
    // A comma at either end is a stray separator.
    if (mark == ',' && (cell.starts_with(',') || cell.ends_with(','))) return std::nullopt;
    if (const auto value = parse_number(cell, mark)) {
      if (cell.find(mark) == std::string_view::npos) return CellNumber{*value};
      return CellNumber{*value, mark, is_grouped_integer(cell, mark)};
    }
  }
  if (const auto number = parse_grouped(cell, '.', ',')) return number;
  if (const auto number = parse_grouped(cell, ',', '.')) return number;
  // Anywhere but between semicolons, `1 234` may be two numbers.
  if (separator != ';') return std::nullopt;
  if (const auto number = parse_grouped(cell, ' ', ',')) return number;
  return parse_grouped(cell, ' ', '.');
}

bool is_meant_as_number(std::string_view field, char separator) {
  if (field.empty()) return false;
  if (parse_cell(field, separator) || is_missing_mark(field)) return true;
  const auto digits = static_cast<std::size_t>(std::count_if(field.begin(), field.end(), is_digit));
  return 2 * digits >= field.size() && contains("0123456789+-.($[", field.substr(0, 1));
}

}  // namespace crosslane::io
