#include "compare/report/text/fitting.hpp"

#include <crosslane/printable.hpp>

#include <algorithm>
#include <utility>

#include "compare/results/split_list.hpp"

namespace crosslane::tool {
namespace {

/// Gives headings and long names lines of their own.
std::vector<Cells> with_long_text_broken(const std::vector<Cells>& lines) {
  constexpr std::size_t longest_name = 26;
  std::vector<Cells> result;
  for (Cells cells : lines) {
    if (cells.size() == 1 || printable(cells[0]).size() > longest_name) {
      const std::size_t margin = std::min(cells[0].find_first_not_of(' '), cells[0].size());
      std::string text = paragraph(cells[0].substr(margin), cells[0].substr(0, margin), 4);
      text.pop_back();
      result.push_back({text});
      cells[0] = " ";
    }
    if (cells.size() > 1) result.push_back(std::move(cells));
  }
  return result;
}

}  // namespace

Cells broken_into_lines(std::string_view text, std::size_t width) {
  std::string shown = printable(text);
  std::ranges::replace_if(shown, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  std::string_view rest = shown;
  Cells lines;
  while (rest.size() > width) {
    std::size_t end = rest.rfind(' ', width);
    if (end == rest.npos || end == 0) {
      const auto continues_character = [](char c) { return (c & 0xc0) == 0x80; };
      for (end = width; end > 1 && continues_character(rest[end]);) --end;
    }
    lines.emplace_back(rest.substr(0, end));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', end), rest.size()));
  }
  if (!rest.empty() || lines.empty()) lines.emplace_back(rest);
  return lines;
}

std::string paragraph(std::string_view text, std::string_view start, std::size_t indent) {
  std::string result;
  for (const std::string& line :
       broken_into_lines(text, terminal_width - std::max(indent, start.size()))) {
    result += (result.empty() ? std::string(start) : std::string(indent, ' ')) + line + '\n';
  }
  return result;
}

std::string named_paragraphs(const std::vector<Cells>& names_and_texts) {
  constexpr std::size_t widest_margin = 20;
  std::size_t margin = 0;
  for (const Cells& entry : names_and_texts) {
    if (const std::size_t width = entry[0].size() + 2; width <= widest_margin)
      margin = std::max(margin, width);
  }
  std::string text;
  for (const Cells& entry : names_and_texts) {
    std::string start = printable(entry[0]);
    if (start.size() + 2 > margin) text += paragraph(std::exchange(start, ""));
    start.resize(margin, ' ');
    text += paragraph(entry[1], start, margin);
  }
  return text;
}

bool fits_terminal(std::string_view text) {
  return std::ranges::all_of(split_list(text, '\n'),
                             [](const std::string& line) { return line.size() <= terminal_width; });
}

std::string fitted_table(const std::vector<TextColumn>& columns, const std::vector<Cells>& lines,
                         bool wide) {
  std::vector<Cells> all = wide ? lines : with_long_text_broken(lines);
  Cells headings;
  std::string alignments;
  for (const TextColumn& column : columns) {
    headings.push_back(column.heading);
    alignments += column.alignment;
  }
  all.insert(all.begin(), headings);
  for (int worth = TextColumn::wide_only; !wide && worth < TextColumn::always; ++worth) {
    for (Cells& cells : all) {
      for (std::size_t k = 1; k < cells.size(); ++k) {
        if (columns[k].worth == worth) cells[k].clear();
      }
    }
    if (fits_terminal(format_columns(all, alignments, 1))) break;
  }
  return format_columns(all, alignments, 1);
}

}  // namespace crosslane::tool
