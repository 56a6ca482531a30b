#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace crosslane::io {

/// The separator that stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

/// A row or a comment line of a text file.
struct Record {
  std::size_t line = 0;
  std::string_view text;
  /// Without surrounding blanks and quotes. A comment has none.
  std::vector<std::string_view> fields;

  /// The number of fields up to the last that is not empty.
  [[nodiscard]] std::size_t width() const;
};

/// Splits text into records, passing over rows without content. Takes any line end.
class RecordReader {
 public:
  /// In a table that `has_labels`, a line that starts like `#2` is a row.
  RecordReader(std::string_view text, char separator, bool has_labels = false)
      : text_(text), separator_(separator), has_labels_(has_labels) {}

  /// False at the end of the text.
  bool next(Record& record, bool with_comments = false);

 private:
  [[nodiscard]] bool starts_comment(std::size_t at) const;
  [[nodiscard]] bool ends_row(std::size_t at) const;
  [[nodiscard]] bool ends_field(std::size_t at) const;
  [[nodiscard]] std::size_t skip_blanks(std::size_t at, bool tabs_too = true) const;
  std::string_view take_field();

  std::string_view text_;
  char separator_;
  bool has_labels_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
};

/// Whether `text` starts like `#DIV/0!`, `#N/A` or their translations, which are no comments.
[[nodiscard]] bool starts_with_spreadsheet_error(std::string_view text);

}  // namespace crosslane::io
