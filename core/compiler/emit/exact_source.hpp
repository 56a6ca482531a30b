#pragma once

#include <string_view>

namespace crosslane::emit {

/// Begins the source of an exact kernel whose compiler needs options for that. The mode thus
/// reaches the compiler, the cache's key, and whoever compiles the source by hand.
inline constexpr std::string_view exact_notice =
    "// Exact math: compile without contraction, and with correctly rounded / and sqrt.\n";

constexpr bool is_exact(std::string_view source) { return source.starts_with(exact_notice); }

}  // namespace crosslane::emit
