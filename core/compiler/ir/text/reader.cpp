#include "core/compiler/ir/text/reader.hpp"

#include <crosslane/error.hpp>
#include <crosslane/printable.hpp>

#include <fmt/core.h>

namespace crosslane::ir::text {
namespace {

bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c == ':';
}

/// 0 if `text` starts with no word. A number may have a sign, and so may its exponent.
std::size_t word_length(std::string_view text) {
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  const bool is_decimal =
      text.substr(first, 1).find_first_of(".0123456789") == 0 && !text.starts_with("0x");
  std::size_t end = first;
  for (; end < text.size(); ++end) {
    const bool is_sign = is_decimal && (text[end] == '-' || text[end] == '+') &&
                         (text[end - 1] == 'e' || text[end - 1] == 'E');
    if (!is_in_word(text[end]) && !is_sign) break;
  }
  return end == first ? 0 : end;
}

}  // namespace

std::string shown(std::string_view token) {
  constexpr std::size_t longest = 40;
  if (token.empty()) return "the end of the line";
  return fmt::format("'{}{}'", printable(token.substr(0, longest)),
                     token.size() > longest ? "..." : "");
}

Reader::Reader(std::string_view text, std::string_view source) : rest_(text), source_(source) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
  next_line();
}

void Reader::split(std::string_view line) {
  while (!line.empty() && line[0] != '#') {
    std::size_t length = 1;
    if (line[0] == '"') {
      length = line.find('"', 1) + 1;
      if (length == 0) fail("a string is not closed");
    } else if (std::string_view(" \t=,[](){}@|+").find(line[0]) == line.npos) {
      length = std::max<std::size_t>(word_length(line), line[0] == '-' ? 1 : 0);
      if (length == 0)
        fail(fmt::format("unexpected character {}; outside strings and comments the text is ASCII",
                         shown(line.substr(0, 1))));
    }
    if (line[0] != ' ' && line[0] != '\t') tokens_.push_back(line.substr(0, length));
    line.remove_prefix(length);
  }
}

void Reader::next_line() {
  if (!peek().empty()) fail_to_find("the end of the line");
  tokens_.clear();
  next_ = 0;
  while (tokens_.empty() && !rest_.empty()) {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
    ++line_;
    split(line);
  }
}

void Reader::fail_at(std::size_t line, std::string_view cause) const {
  throw UsageError(fmt::format("{}:{}: {}", source_, std::max<std::size_t>(line, 1), cause));
}

void Reader::fail_to_find(std::string_view wanted) const {
  fail(fmt::format("expected {}, but found {}", wanted, shown(peek())));
}

std::string_view Reader::peek(std::size_t ahead) const {
  return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : std::string_view();
}

bool Reader::take(std::string_view token) {
  const bool is_next = peek() == token;
  if (is_next) ++next_;
  return is_next;
}

void Reader::expect(std::string_view token) {
  if (!take(token)) fail_to_find(shown(token));
}

std::string_view Reader::word(std::string_view wanted) {
  if (word_length(peek()) == 0) fail_to_find(wanted);
  return tokens_[next_++];
}

std::string Reader::string() {
  if (!peek().starts_with('"')) return std::string(word("a name"));
  const std::string_view quoted = tokens_[next_++];
  std::string raw;
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    if (quoted[at] != '\\') {
      raw += quoted[at];
      continue;
    }
    const auto byte = bits_of_literal(Type::u8, fmt::format("0{}", quoted.substr(at + 1, 3)));
    if (quoted[at + 1] != 'x' || !byte) fail("a backslash in a string starts a byte, as in \\x5c");
    raw += static_cast<char>(*byte);
    at += 3;
  }
  return raw;
}

Bits Reader::constant(Type type, std::string_view literal) const {
  const std::optional<Bits> bits = bits_of_literal(type, literal);
  if (!bits)
    fail(fmt::format("{} is no {}{}", shown(literal), name_of(type),
                     is_half(type) ? ", which is written as its bits, such as 0x3c00" : ""));
  return *bits;
}

Bits Reader::constant(Type type) { return constant(type, word("a number")); }

std::int64_t Reader::number(std::int64_t least, std::int64_t most) {
  const auto given = static_cast<std::int64_t>(constant(Type::i64));
  if (given < least || given > most)
    fail(fmt::format("expected a number from {} to {}, but found {}", least, most, given));
  return given;
}

Type Reader::type() {
  const std::optional<Type> named = take(type_table);
  if (!named) fail_to_find("a type");
  return *named;
}

Location Reader::location() {
  if (!take("@")) return where_;
  where_ = {};
  if (take("unknown")) return where_;
  std::vector<Location> links;
  do {
    if (links.size() == deepest_nesting)
      fail(fmt::format("a location has at most {} lines", deepest_nesting));
    if (peek().starts_with('"')) file_ = string();
    const std::string_view place = word("a line's number");
    const std::size_t colon = place.find(':');
    const Bits line = constant(Type::u32, place.substr(0, colon));
    if (line == 0) fail("lines are counted from 1");
    links.emplace_back(file_, line,
                       colon == place.npos ? 0 : constant(Type::u32, place.substr(colon + 1)));
  } while (take("from"));
  for (; !links.empty(); links.pop_back())
    where_ = {links.back().file(), links.back().line(), links.back().column(), where_};
  return where_;
}

}  // namespace crosslane::ir::text
