#pragma once

#include <string>
#include <vector>

namespace crosslane::io {

struct ReadOptions {
  /// In text tables, `1,5` is one and a half, and a comma never separates columns.
  bool decimal_comma = false;
};

/// Sentences for the user, each naming its file. Readers append to it; the caller prints it.
using Warnings = std::vector<std::string>;

enum class Content { png, jpeg, pnm, npy, matrix_market, text };

[[nodiscard]] constexpr bool is_image(Content content) {
  return content == Content::png || content == Content::jpeg || content == Content::pnm;
}

}  // namespace crosslane::io
