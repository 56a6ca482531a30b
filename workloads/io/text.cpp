#include "workloads/io/text.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

namespace crosslane::io {
namespace {

struct WideEncoding {
  std::size_t unit_bytes;
  bool big_endian;
};

std::optional<WideEncoding> find_wide_encoding(std::string_view bytes) {
  if (bytes.starts_with(std::string_view("\xFF\xFE\0\0", 4))) return WideEncoding{4, false};
  if (bytes.starts_with(std::string_view("\0\0\xFE\xFF", 4))) return WideEncoding{4, true};
  if (bytes.starts_with("\xFF\xFE")) return WideEncoding{2, false};
  if (bytes.starts_with("\xFE\xFF")) return WideEncoding{2, true};
  // Without a mark, UTF-16 shows in the zero half of its ASCII characters.
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 256);
  std::size_t little = 0;
  std::size_t big = 0;
  for (std::size_t i = 0; i < units; ++i) {
    little += bytes[2 * i] > 0 && bytes[2 * i + 1] == 0 ? 1 : 0;
    big += bytes[2 * i] == 0 && bytes[2 * i + 1] > 0 ? 1 : 0;
  }
  if (2 * std::max(little, big) <= units) return std::nullopt;
  return WideEncoding{2, big > little};
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
  }
}

std::string wide_to_utf8(std::string_view bytes, WideEncoding encoding) {
  std::string text;
  text.reserve(bytes.size() / encoding.unit_bytes);
  std::uint32_t high_surrogate = 0;
  for (; bytes.size() >= encoding.unit_bytes; bytes.remove_prefix(encoding.unit_bytes)) {
    std::uint32_t code = 0;
    for (std::size_t i = 0; i < encoding.unit_bytes; ++i) {
      const std::size_t at = encoding.big_endian ? i : encoding.unit_bytes - 1 - i;
      code = code << 8U | static_cast<std::uint8_t>(bytes[at]);
    }
    if (code >> 10U == 0xD800 >> 10) {
      high_surrogate = code & 0x3FFU;
    } else if (code >> 10U == 0xDC00 >> 10) {
      append_utf8(text, 0x10000 + (high_surrogate << 10U | (code & 0x3FFU)));
    } else {
      append_utf8(text, code);
    }
  }
  return text;
}

/// What stands for a character beyond ASCII, if anything does.
std::optional<std::string> plain_form(std::uint32_t code) {
  if (code >= 0xFF01 && code <= 0xFF5E) return std::string(1, static_cast<char>(code - 0xFEE0));
  switch (code) {
    case 0x2013:
    case 0x2212: return "-";
    case 0x00A0:
    case 0x2009:
    case 0x202F:
    case 0x3000: return " ";
    case 0x200B:
    case 0xFEFF: return "";
    default: return std::nullopt;
  }
}

/// The code and the length of a two- or three-byte UTF-8 character; otherwise zero and one.
std::pair<std::uint32_t, std::size_t> leading_character(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const std::size_t length = lead >> 5U == 0b110 ? 2 : lead >> 4U == 0b1110 ? 3 : 0;
  if (length == 0 || text.size() < length) return {0, 1};
  std::uint32_t code = lead & (0x7FU >> length);
  for (const char c : text.substr(1, length - 1)) {
    if (static_cast<std::uint8_t>(c) >> 6U != 0b10) return {0, 1};
    code = code << 6U | (static_cast<std::uint8_t>(c) & 0x3FU);
  }
  return {code, length};
}

std::string simplify_characters(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const auto [code, length] = leading_character(text);
    if (const auto form = plain_form(code)) {
      plain += *form;
    } else {
      plain += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return plain;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::size_t length = std::min(text.size(), longest);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  for (char& c : shown) {
    if (static_cast<std::uint8_t>(c) < ' ' || c == '\x7F') c = '?';
  }
  return '"' + shown + (length < text.size() ? "...\"" : "\"");
}

std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string decode_text(std::string bytes) {
  if (const auto encoding = find_wide_encoding(bytes)) bytes = wide_to_utf8(bytes, *encoding);
  if (bytes.ends_with('\x1A')) bytes.pop_back();  // The end-of-file mark of DOS programs.
  const auto beyond_ascii = [](char c) { return (c & 0x80) != 0; };
  if (std::any_of(bytes.begin(), bytes.end(), beyond_ascii)) return simplify_characters(bytes);
  return bytes;
}

}  // namespace crosslane::io
