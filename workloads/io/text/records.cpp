#include "workloads/io/text/records.hpp"

#include <algorithm>

#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

/// What follows a leading `#` at once.
std::string_view marked_word(std::string_view text) {
  text = text.starts_with('#') ? text.substr(1, 32) : "";
  return text.substr(0, text.find_first_of(" \t\r\n,;|"));
}

}  // namespace

bool starts_with_spreadsheet_error(std::string_view text) {
  const std::string_view word = marked_word(text);
  if (word.size() < 2 || is_digit(word[0])) return false;
  return std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; }) &&
         (word.ends_with('!') || word.ends_with('?') || contains(word, "/") || word == "NV");
}

std::size_t Record::width() const {
  std::size_t count = fields.size();
  while (count > 0 && fields[count - 1].empty()) --count;
  return count;
}

bool RecordReader::next(Record& record, bool with_comments) {
  while (at_ < text_.size()) {
    const std::size_t start = skip_blanks(at_);
    const bool is_comment = starts_comment(start);
    record.line = line_++;
    record.fields.clear();
    for (; !is_comment; ++at_) {
      at_ = skip_blanks(at_, separator_ != '\t');
      if (separator_ == blanks && ends_row(at_)) break;
      record.fields.push_back(trim(take_field()));
      if (ends_row(at_)) break;
    }
    while (at_ < text_.size() && !is_line_end(text_[at_])) ++at_;
    record.text = trim(text_.substr(start, at_ - start));
    // So CSV writers mark a missing value in a single column.
    if (record.text == "\"\"") record.fields = {record.text};
    at_ = std::min(at_ + (text_.substr(at_).starts_with("\r\n") ? 2 : 1), text_.size());
    if (is_comment ? with_comments : record.width() > 0) return true;
  }
  return false;
}

bool RecordReader::starts_comment(std::size_t at) const {
  const std::string_view rest = text_.substr(at);
  const std::string_view word = marked_word(rest);
  if (has_labels_ && !word.empty() && std::ranges::all_of(word, is_digit)) return false;
  return (rest.starts_with('#') && !starts_with_spreadsheet_error(rest)) || rest.starts_with('%') ||
         rest.starts_with('!') || rest.starts_with("//") || rest.starts_with("```");
}

/// A row may end in a semicolon, as in MATLAB, or in a comment after a number.
bool RecordReader::ends_row(std::size_t at) const {
  if (at < text_.size() && text_[at] == ';' && separator_ != ';') {
    at = skip_blanks(at + 1);
  } else if (at > 0 && at < text_.size() && text_[at] == '#' && is_blank(text_[at - 1])) {
    // Between tabs, `#ff0000` is a cell.
    if (text_[at - 1] == '\t' && separator_ == '\t' && !marked_word(text_.substr(at)).empty())
      return false;
    const std::size_t before = text_.find_last_not_of(" \t", at - 1);
    return before < at && (is_digit(text_[before]) || text_[before] == '.') && starts_comment(at);
  }
  return at == text_.size() || is_line_end(text_[at]);
}

bool RecordReader::ends_field(std::size_t at) const {
  const char c = at < text_.size() ? text_[at] : '\n';
  return c == separator_ || is_line_end(c) || (c == '\t' && separator_ == blanks) ||
         ((c == '#' || c == ';') && ends_row(at));
}

std::size_t RecordReader::skip_blanks(std::size_t at, bool tabs_too) const {
  while (at < text_.size() && (text_[at] == ' ' || (tabs_too && text_[at] == '\t'))) ++at;
  return at;
}

/// A quote that is not closed at the end of a field is ordinary text.
std::string_view RecordReader::take_field() {
  const std::string_view rest = text_.substr(at_);
  std::size_t close = rest.starts_with('"') ? rest.find('"', 1) : rest.size();
  while (close < rest.size() && rest.substr(close).starts_with("\"\""))
    close = rest.find('"', close + 2);
  if (close < rest.size()) {
    const std::size_t end =
        separator_ == blanks ? at_ + close + 1 : skip_blanks(at_ + close + 1, separator_ != '\t');
    if (ends_field(end)) {
      line_ += static_cast<std::size_t>(std::ranges::count(rest.substr(0, close), '\n'));
      at_ = end;
      return rest.substr(1, close - 1);
    }
  }
  const std::size_t start = at_;
  while (!ends_field(at_)) ++at_;
  return rest.substr(0, at_ - start);
}

}  // namespace crosslane::io
