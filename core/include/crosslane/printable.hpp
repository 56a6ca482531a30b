#pragma once

#include <string>
#include <string_view>

namespace crosslane {

/// `text` as UTF-8 that cannot steer a terminal. Control and other invisible characters, except
/// line feeds and tabs, and bytes that are not UTF-8, are spelt out, as in "\x1b".
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace crosslane
