#include "workloads/io/text/cell.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "workloads/io/text/records.hpp"
#include "workloads/io/text/text.hpp"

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

}  // namespace

std::string with_plain_numerals(std::string_view text) {
  // In UTF-8, but for the no-break space of the Windows code pages.
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 21> forms{
      {{"\xA0", " "},   {"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "}, {"\u3000", " "},
       {"\uFEFF", ""},  {"\u200B", ""},  {"\u2212", "-"}, {"\u2013", "-"}, {"\uFF0D", "-"},
       {"\uFF0E", "."}, {"\uFF10", "0"}, {"\uFF11", "1"}, {"\uFF12", "2"}, {"\uFF13", "3"},
       {"\uFF14", "4"}, {"\uFF15", "5"}, {"\uFF16", "6"}, {"\uFF17", "7"}, {"\uFF18", "8"},
       {"\uFF19", "9"}}};
  std::string plain;
  while (!text.empty()) {
    const auto starts_text = [&](const auto& form) { return text.starts_with(form.first); };
    const auto* form =
        (text[0] & 0x80) == 0 ? forms.end() : std::ranges::find_if(forms, starts_text);
    // After other bytes beyond ASCII, the first form is part of a character.
    if (form == forms.end() ||
        (form == forms.begin() && !plain.empty() && (plain.back() & 0x80) != 0)) {
      plain += text[0];
      text.remove_prefix(1);
      continue;
    }
    text.remove_prefix(form->first.size());
    const std::string_view next = text.substr(0, 4);
    const bool groups = form->second == " " && !plain.empty() && is_digit(plain.back()) &&
                        std::ranges::find_if_not(next, is_digit) - next.begin() == 3;
    plain += groups ? std::string_view(&group_space, 1) : form->second;
  }
  return plain;
}

std::optional<CellNumber> parse_cell(std::string_view cell, char separator) {
  // A comma at either end is a stray separator.
  if (cell.empty() || cell.front() == ',' || cell.back() == ',') return std::nullopt;
  for (const char mark : {'.', ','}) {
    const std::size_t at = cell.find(mark);
    const char used = at < cell.size() ? mark : '\0';
    if (const auto number = parse_exactly(cell, mark))
      return CellNumber{*number, used, is_grouped_integer(cell, mark)};
    // Anywhere but between semicolons, `1 234` may be two numbers.
    for (const char group : {mark == '.' ? ',' : '.', group_space, separator == ';' ? ' ' : '\0'}) {
      // `1,234` is for the next turn.
      if (group == 0 || !is_grouped_integer(cell.substr(0, at), group) ||
          parse_exactly(cell, group == ',' ? ',' : '.'))
        continue;
      std::string digits(cell);
      std::erase(digits, group);
      if (const auto number = parse_exactly(digits, mark))
        return CellNumber{*number, group == ',' || group == '.' ? mark : used};
    }
  }
  return std::nullopt;
}

bool is_meant_as_number(std::string_view cell) {
  static constexpr std::array<std::string_view, 11> missing{
      "\"\"", "n/a", "N/A", "na", "NA", "<NA>", "null", "NULL", "Null", "none", "None"};
  if (parse_cell(cell, ';') || std::ranges::count(missing, cell) > 0 ||
      starts_with_spreadsheet_error(cell) || cell.starts_with("Err:")) {
    return true;
  }
  for (const std::string_view sign : {"\u20AC", "\u00A3", "\u00B1", "\u2264", "\u2265"}) {
    if (cell.starts_with(sign)) cell.remove_prefix(sign.size());
  }
  cell.remove_prefix(std::min(cell.find_first_not_of("+-.([$<>=~' "), cell.size()));
  return !cell.empty() && is_digit(cell[0]) &&
         (2 * std::ranges::count_if(cell, is_digit) >= std::ssize(cell) ||
          (is_ascii(cell) && std::ranges::none_of(cell, is_letter)));
}

}  // namespace crosslane::io
