#pragma once

#include "core/compiler/ir/text/words.hpp"

#include <limits>

namespace crosslane::ir::text {

/// Hands out a text's tokens, a line at a time, and words the errors.
class Reader {
 public:
  /// It stands at the first line that has tokens.
  Reader(std::string_view text, std::string_view source);

  /// Goes on to the next line that has tokens, once all of this one's are taken.
  void next_line();
  [[nodiscard]] bool has_line() const { return !tokens_.empty(); }
  [[nodiscard]] std::size_t line() const { return line_; }

  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const;
  [[noreturn]] void fail_to_find(std::string_view wanted) const;

  /// Empty beyond the end of the line.
  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const;
  /// Whether the line goes on with the names of results.
  [[nodiscard]] bool has_results() const { return peek(1) == "=" || peek(1) == ","; }
  /// Takes the next token if it is this one.
  bool take(std::string_view token);
  void expect(std::string_view token);

  // These take the next token, and fail if it is of another sort.
  std::string_view word(std::string_view wanted);
  std::string string();
  Bits constant(Type type);
  std::int64_t number(std::int64_t least, std::int64_t most = std::numeric_limits<int>::max());
  Type type();

  /// What `literal`, a token or a part of one, stands for.
  [[nodiscard]] Bits constant(Type type, std::string_view literal) const;

  /// Takes the next token if it is a name in the table.
  template <class Row, std::size_t Count>
  std::optional<decltype(Row::key)> take(const Table<Row, Count>& table) {
    const Row* const row = table.find(peek());
    if (row == nullptr) return std::nullopt;
    ++next_;
    return row->key;
  }

  /// The location at the end of the line if there is one, else the last.
  Location location();

 private:
  void split(std::string_view line);

  std::string_view rest_;
  std::string_view source_;
  std::size_t line_ = 0;
  std::vector<std::string_view> tokens_;
  std::size_t next_ = 0;
  Location where_;
  std::string file_;
};

/// Of regions, and of a location's callers.
inline constexpr std::size_t deepest_nesting = 1000;

/// A token as a message shows it.
std::string shown(std::string_view token);

}  // namespace crosslane::ir::text
