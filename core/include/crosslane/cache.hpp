#pragma once

#include <cstdint>
#include <string>

namespace crosslane {

/// The folder of compiled kernels: CROSSLANE_CACHE_DIR, else `crosslane` in the user's cache.
struct CacheStatus {
  std::string folder;
  std::int64_t entries = 0;
  std::int64_t bytes = 0;
  /// Above this size the entries that were used longest ago are dropped.
  std::int64_t limit_bytes = 0;
};

CacheStatus cache_status();

/// Removes the compiled kernels and nothing else.
void clear_cache();

}  // namespace crosslane
