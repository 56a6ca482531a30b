#pragma once

#include <fmt/core.h>

#include <string>

namespace crosslane::emit {

/// Indented source text.
class Writer {
 public:
  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_.append(2 * depth_, ' ')
        .append(fmt::format(format, std::forward<Values>(values)...))
        .push_back('\n');
  }

  /// Writes `head {`, what `body` writes, and `}`.
  template <class Body>
  void block(std::string_view head, Body body, std::string_view tail = "}") {
    line("{}{}{{", head, head.empty() ? "" : " ");
    ++depth_;
    body();
    --depth_;
    line("{}", tail);
  }

  void verbatim(std::string_view text) { text_ += text; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace crosslane::emit
