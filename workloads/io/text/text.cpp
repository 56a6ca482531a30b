#include "workloads/io/text/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include <crosslane/error.hpp>

namespace crosslane::io {

bool is_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
}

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

std::string decode_text(std::string bytes, const std::string& source) {
  const std::string_view start = std::string_view(bytes).substr(0, 4);
  const bool is_utf32 =
      start == std::string_view("\xFF\xFE\0\0", 4) || start == std::string_view("\0\0\xFE\xFF", 4);
  if (is_utf32 || start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    const std::string encoding = is_utf32 ? "UTF-32" : "UTF-16";
    std::string text(bytes.size() / 2 * 3, '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
      throw UsageError(source + ": this system's iconv cannot decode " + encoding);
    }
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread > 0) {
      throw UsageError(source + ": the " + encoding + " text is damaged or cut short after " +
                       count_of(bytes.size() - unread, "byte"));
    }
    bytes.assign(text.data(), to);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (bytes.ends_with('\x1A')) bytes.pop_back();  // The end-of-file mark of DOS programs.
  return bytes;
}

}  // namespace crosslane::io
