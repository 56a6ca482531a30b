#pragma once

#include <string>
#include <string_view>

namespace crosslane::tool {

/// `text` as it may stand between tags or in an attribute. Bytes that are not UTF-8, and characters
/// that XML forbids, are spelt out.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// A piece of a page. Text that becomes one is escaped, so users' text cannot turn into markup.
class Html {
 public:
  Html() = default;
  Html(const std::string& text) : markup_(escape_markup(text)) {}
  Html(const char* text) : markup_(escape_markup(text)) {}

  [[nodiscard]] static Html raw(std::string markup);

  [[nodiscard]] const std::string& markup() const { return markup_; }
  [[nodiscard]] bool empty() const { return markup_.empty(); }

  Html& operator+=(const Html& more);
  friend Html operator+(Html start, const Html& more) { return std::move(start += more); }

 private:
  std::string markup_;
};

/// `opening` is the element's name and its attributes, as in "td class='note'". It is not escaped.
[[nodiscard]] Html element(std::string_view opening, const Html& content = {});

/// For an `opening`; it starts with a blank.
[[nodiscard]] std::string attribute(std::string_view name, std::string_view value);

}  // namespace crosslane::tool
