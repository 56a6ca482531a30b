#include "core/runtime/observe/snapshots.hpp"

#include "core/support/hash.hpp"

#include <unistd.h>

#include <bit>
#include <map>
#include <mutex>

namespace crosslane::observation {
namespace {

/// What this process has taken.
struct Budget {
  std::mutex mutex;
  std::map<std::int64_t, std::int64_t> reads_by_size;
  std::int64_t wrapped_bytes = 0;
  /// By the bits in the size.
  std::array<std::int64_t, 65> snapshots{};
};

Budget& budget() {
  // Never destroyed, since a program may read after `main`.
  static auto& spent = *new Budget;
  return spent;
}

}  // namespace

std::uint64_t hash_of(std::span<const std::byte> data, std::uint64_t seed) {
  return support::hash_of({reinterpret_cast<const char*>(data.data()), data.size()}, seed);
}

bool admits(Channel& channel, const Snapshot& snapshot) {
  // A read costs the program about what it costs us. To wait for wrapped memory costs it nothing.
  constexpr std::int64_t most_wrapped_bytes = std::int64_t{8} << 30;
  Budget& spent = budget();
  const std::scoped_lock lock(spent.mutex);
  const std::int64_t reads = ++spent.reads_by_size[snapshot.bytes];
  bool has_room = reads <= most_reads_of_a_size || reads % 1000 == 0;
  if (snapshot.what == Snapshot::Of::wrapped) {
    has_room = has_room && spent.wrapped_bytes < most_wrapped_bytes;
    spent.wrapped_bytes += snapshot.bytes;
  }
  if (!has_room) channel.board().is_cut_short = true;
  return has_room;
}

void send_snapshot(Channel& channel, Subject subject, std::span<const std::byte> data) {
  constexpr std::int64_t most_sums = 1 << 20;
  constexpr std::int64_t fewest_sums = 16;
  Board& board = channel.board();
  int first = 0;
  if (!board.first_thread.compare_exchange_strong(first, gettid()) && first != gettid())
    board.has_several_threads = true;
  std::unique_lock lock(budget().mutex);
  const std::int64_t share = ++budget().snapshots[std::bit_width(data.size())];
  lock.unlock();
  Snapshot& snapshot = subject.snapshot;
  snapshot.hash = hash_of(data);
  snapshot.series = series_of(data, std::move(subject.layout), subject.phase,
                              std::max(most_sums / share, fewest_sums));
  channel.append(encoded(Head::Kind::snapshot, std::move(snapshot)));
}

}  // namespace crosslane::observation
