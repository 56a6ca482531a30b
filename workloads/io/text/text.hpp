#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Character tests and small string tools that ignore the locale.
namespace crosslane::io {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
[[nodiscard]] constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
[[nodiscard]] constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

[[nodiscard]] bool is_ascii(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string to_lower(std::string_view text);

/// `text` in quotes for a message: shortened, and without control characters.
[[nodiscard]] std::string excerpt(std::string_view text);

/// "1 column" or "3 columns".
[[nodiscard]] std::string count_of(std::size_t count, std::string_view noun);

/// Text without its byte-order mark. UTF-16 and UTF-32 that have one become UTF-8; other bytes stay
/// as they are. Throws UsageError.
[[nodiscard]] std::string decode_text(std::string bytes, const std::string& source);

}  // namespace crosslane::io
