#pragma once

#include "core/runtime/observe/channel.hpp"
#include "core/runtime/observe/history.hpp"

namespace crosslane::observation {

/// All of a snapshot that is known before its numbers are.
struct Subject {
  Snapshot snapshot;
  Layout layout;
  /// As `series_of` takes it.
  std::int64_t phase = 0;
};

/// False once the process has taken its share of such snapshots, which the board then says.
[[nodiscard]] bool admits(Channel& channel, const Snapshot& snapshot);

/// Sends the snapshot of `data`. Of those of about one size, the later ones get less detail.
void send_snapshot(Channel& channel, Subject subject, std::span<const std::byte> data);

[[nodiscard]] std::uint64_t hash_of(std::span<const std::byte> data, std::uint64_t seed = 0);

}  // namespace crosslane::observation
