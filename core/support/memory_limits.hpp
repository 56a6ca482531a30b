#pragma once

#include <crosslane/host_memory.hpp>

#include <filesystem>
#include <vector>

namespace crosslane::support {

/// Sizes are doubles, so that products of extents cannot wrap.
struct MemoryLimit {
  /// Such as "ulimit -v".
  const char* name;
  double bytes;
  double free;
};

/// The machine's, then those of the process and of its control groups. /proc and /sys are looked
/// for under `root`.
[[nodiscard]] std::vector<MemoryLimit> memory_limits(MemoryScope scope = {},
                                                     const std::filesystem::path& root = "/");

/// The least of their sizes.
[[nodiscard]] double usable_memory(MemoryScope scope = {});

}  // namespace crosslane::support
