#include "workloads/io/arrays/table_layout.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "workloads/io/text/cell.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

using Sample = std::vector<Record>;

/// Enough to reach past any title, and few when they are long.
Sample first_rows(std::string_view text, char separator, bool has_labels = true) {
  Sample rows;
  RecordReader reader(text, separator, has_labels);
  std::size_t bytes = 0;
  for (Record row; rows.size() < (bytes < 200'000 ? 1000U : 4U) && reader.next(row);) {
    bytes += row.text.size();
    rows.push_back(std::move(row));
  }
  return rows;
}

/// Titles and headers stand at the top, so this is data.
std::span<const Record> later_half(const Sample& rows) {
  return std::span(rows).subspan(rows.size() / 2);
}

/// The wrong separator finds no number, or leaves some joined by the right one.
bool splits_cleanly(const Record& row, char separator) {
  bool has_number = false;
  for (const std::string_view cell : row.fields) {
    const std::size_t end = cell.find_first_of(" \t,;");
    if (parse_cell(cell, separator)) {
      has_number = true;
    } else if (end < cell.size() && parse_number(cell.substr(0, end)) &&
               cell.find_first_not_of("0123456789+-.eEdDnaNif \t,;") == std::string_view::npos) {
      return false;
    }
  }
  // `1,5;` is one number, and `1 200 300;` a row of three.
  if (separator == ';' && row.width() == 1 && std::ranges::count(row.text, ',') != 1) return false;
  return has_number && row.fields.size() > 1;
}

std::ptrdiff_t count_uneven(const Sample& rows) {
  return std::ranges::count_if(rows, [&](const Record& row) {
    return row.fields.size() != rows.back().fields.size() && count_numbers(row) > 0;
  });
}

char find_separator(std::string_view text, bool commas_separate) {
  char present = 0;
  for (const char separator : {';', '\t', ',', blanks}) {
    if (separator == ',' && !commas_separate) continue;
    if (separator != blanks && !contains(text, {&separator, 1})) continue;
    const Sample rows = first_rows(text, separator);
    const auto mostly = [&](auto holds) {
      return !rows.empty() &&
             2 * std::ranges::count_if(later_half(rows), holds) >= std::ssize(later_half(rows));
    };
    // Tabs that only line columns up come in runs of any length.
    if (separator == '\t' && count_uneven(first_rows(text, blanks)) < count_uneven(rows)) continue;
    if (mostly([&](const Record& row) { return splits_cleanly(row, separator); })) return separator;
    if (present == 0 && mostly([](const Record& row) { return row.width() > 1; }))
      present = separator;
  }
  if (present != 0) return present;
  // In a single column a stray comma then shows as a row that is too long.
  return commas_separate ? ',' : '\t';
}

/// Whoever writes `1 234,5` with a no-break space means a decimal comma.
bool has_comma_after_group(std::string_view text) {
  for (std::size_t at = text.find(group_space, 1); at < text.size();
       at = text.find(group_space, at + 1)) {
    if (is_digit(text[at - 1]) && text.substr(at, 5).ends_with(',')) return true;
  }
  return false;
}

/// The header names the most columns: rows of units or of groups repeat themselves or have gaps.
void choose_header(TableLayout& layout, std::span<const Record> above, const Record& data) {
  const std::size_t width = data.width();
  std::size_t most = 1;
  for (const Record& row : above) {
    // R quotes the names of the rows, and gives their column no cell in the header.
    const bool is_from_r = row.text.starts_with('"') && data.text.starts_with('"') &&
                           !data.text.ends_with('"') && row.fields.size() + 1 == data.fields.size();
    Record cells = row;
    if (is_from_r) cells.fields.emplace(cells.fields.begin());
    std::vector<std::string> names = names_in(cells, layout.separator, width, data.fields.size());
    std::set<std::string_view> distinct;
    for (const std::string& name : names) {
      if (name.find_first_of("([-\"") != 0 && !name.empty()) distinct.insert(name);
    }
    // Of equals, a title stands apart or has blanks, while units follow their names at once.
    const bool follows =
        layout.header.line > 0 && layout.header.line + 1 == row.line && layout.separator != blanks;
    if (distinct.size() < most + (follows ? 1 : 0)) continue;
    most = distinct.size();
    layout.header = row;
    layout.names = std::move(names);
  }
}

/// `name,2019,2020`
bool names_years(const Record& row) {
  const auto years = std::ranges::count_if(row.fields, [](std::string_view cell) {
    return cell.size() == 4 && cell >= "1800" && cell < "2200" &&
           std::ranges::all_of(cell, is_digit);
  });
  return years > 1 && std::cmp_equal(years, count_numbers(row)) && !parse_number(row.fields[0]);
}

bool is_header_of_numbers(const Record& row, const Record& next) {
  return (names_years(row) && !names_years(next)) ||
         (row.fields[0].empty() && !next.fields[0].empty() && counts_columns(row, 1));
}

void find_header_and_data(TableLayout& layout, const Sample& rows, FirstRow stated) {
  std::pair<std::size_t, std::size_t> fullest;  // Its numbers and its width.
  for (const Record& row : later_half(rows))
    fullest = std::max(fullest, {count_numbers(row), row.width()});
  // A title may hold a number too, but among words, and fewer or in a wider row.
  auto data = std::ranges::find_if(rows, [&](const Record& row) {
    const std::size_t numbers = row.text == "\"\"" ? 0 : count_numbers(row);
    return numbers > 0 && (numbers + std::ranges::count(row.fields, "") == row.fields.size() ||
                           (2 * numbers >= fullest.first && row.width() <= fullest.second));
  });
  if (data == rows.end() && rows.size() > 1) return;
  choose_header(layout, {rows.begin(), data}, data == rows.end() ? rows[0] : *data);
  if (layout.header.line > 0) {
    // Below the header, a row with a number in it is data, be it spoilt as in `about 1.5`.
    data = std::find_if(rows.begin(), data, [&](const Record& row) {
      const std::string_view last_word = row.text.substr(row.text.rfind(' ') + 1);
      return row.line > layout.header.line &&
             (count_numbers(row) > 0 || (contains(last_word, ".") && parse_number(last_word)));
    });
  } else if (data != rows.end() && (stated == FirstRow::header ||
                                    (stated == FirstRow::unstated && data + 1 != rows.end() &&
                                     is_header_of_numbers(data[0], data[1])))) {
    layout.header = *data++;
    layout.names = names_in(layout.header, layout.separator, 0, SIZE_MAX);
  }
  layout.columns = layout.names.size();
  if (data == rows.end()) return;
  // Stray separators at the ends of rows make no columns.
  for (auto row = data; row != rows.end(); ++row)
    layout.columns = std::max(layout.columns, row->width());
  layout.columns = std::min(layout.columns, data->fields.size());
  layout.first_data_line = data->line;
}

}  // namespace

TableLayout find_layout(std::string_view text, const ReadOptions& options) {
  TableLayout layout{.text = text};
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (const std::size_t at = to_lower(line.substr(0, 5)).find("sep=");
      at < 2 && at + 4 < line.size()) {
    layout.separator = line[at + 4];
    layout.text.remove_prefix(line.size());
  } else {
    // Quotes set a decimal comma apart from the commas between cells.
    const bool decimal_comma = options.decimal_comma || has_comma_after_group(text);
    layout.separator = find_separator(text, !decimal_comma || contains(text, "\","));
    layout.commas_may_be_decimal = layout.separator == ',';
  }
  Sample rows = first_rows(layout.text, layout.separator);
  layout.has_labels = std::ranges::none_of(rows, [&](const Record& row) {
    return parse_cell(row.fields[0], layout.separator).has_value();
  });
  if (!layout.has_labels) rows = first_rows(layout.text, layout.separator, false);
  if (!rows.empty()) find_header_and_data(layout, rows, options.first_row);
  return layout;
}

std::vector<std::string> names_in(const Record& row, char separator, std::size_t least,
                                  std::size_t most) {
  std::vector<std::string> names;
  for (const std::string_view cell : row.fields) {
    if (separator == blanks && !names.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      names.back().append(" ").append(cell);
    } else {
      names.emplace_back(cell);
    }
  }
  const bool names_enough =
      names.size() >= least && 2 * (names.size() - std::ranges::count(names, "")) >= least;
  while (!names.empty() && names.back().empty()) names.pop_back();
  return names_enough && names.size() <= most ? names : std::vector<std::string>();
}

std::size_t count_numbers(const Record& row) {
  return std::ranges::count_if(row.fields, is_meant_as_number);
}

bool counts_columns(const Record& row, std::size_t first) {
  for (std::size_t i = first; i < row.fields.size(); ++i) {
    if (row.fields[i] != std::to_string(i - first)) return false;
  }
  return true;
}

}  // namespace crosslane::io
