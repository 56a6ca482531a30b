#include <crosslane/printable.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace crosslane {

std::string printable(std::string_view text) {
  const auto is_plain = [](char c) { return (c >= ' ' && c <= '~') || c == '\n' || c == '\t'; };
  std::string result;
  while (!text.empty()) {
    const bool plain = is_plain(text[0]);
    const std::string_view run(
        text.begin(), std::ranges::find_if(text, [&](char c) { return is_plain(c) != plain; }));
    text.remove_prefix(run.size());
    if (plain) {
      result += run;
    } else {
      // Only these runs, since the library would escape quotes and backslashes too.
      const std::string quoted = fmt::format("{:?}", run);
      result.append(quoted, 1, quoted.size() - 2);
    }
  }
  return result;
}

}  // namespace crosslane
