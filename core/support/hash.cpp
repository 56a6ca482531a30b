#include "core/support/hash.hpp"

// Compiled in, so that an installed Crosslane needs nothing of xxHash.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace crosslane::support {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace crosslane::support
