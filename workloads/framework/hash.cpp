#include "workloads/framework/hash.hpp"

#include "core/support/hash.hpp"

namespace crosslane::workloads {

Hasher& Hasher::add_bytes(std::span<const std::byte> bytes) {
  state_ = support::hash_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, state_);
  return *this;
}

}  // namespace crosslane::workloads
