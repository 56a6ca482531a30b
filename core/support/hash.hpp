#pragma once

#include <cstdint>
#include <string_view>

namespace crosslane::support {

/// XXH3, which is fast and not cryptographic. With an earlier hash as the seed, it goes on from
/// that.
[[nodiscard]] std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace crosslane::support
