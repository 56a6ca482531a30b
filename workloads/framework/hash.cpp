#include "workloads/framework/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace crosslane::workloads {

Hasher& Hasher::add_bytes(std::span<const std::byte> bytes) {
  state_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), state_);
  return *this;
}

}  // namespace crosslane::workloads
