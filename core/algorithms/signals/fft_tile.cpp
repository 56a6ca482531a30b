#include "core/algorithms/signals/fft_tile.hpp"

#include <crosslane/tunables.hpp>

#include <algorithm>
#include <bit>
#include <tuple>

#include "core/algorithms/signals/fft_factors.hpp"

namespace crosslane::signals {

std::vector<Stage> stages_for(PassKind kind, int length, int point_bytes) {
  // Sixteen points of double take so many registers that a further stage is cheaper.
  int most = point_bytes > 8 && std::has_single_bit<unsigned>(length) ? 8 : largest_butterfly;
  // Items that each took a short row whole would be far apart in memory.
  if (kind == PassKind::only && length >= 8 && length % 2 == 0) most = std::min(most, length / 2);
  std::vector<Stage> stages;
  int twiddles = 0;
  for (const int radix : balanced_factors(length, most)) {
    length /= radix;
    stages.push_back({radix, length, twiddles});
    twiddles += (radix - 1) * length;
  }
  return stages;
}

Tile::Tile(PassKind kind, int column_length, int point_bytes)
    : length(column_length),
      stages(stages_for(kind, length, point_bytes)),
      interleaved(!traits().real_shared_memory),
      kind_(kind) {
  const Traits& device = traits();
  const auto most_places = static_cast<int>(
      std::min<std::int64_t>(device.preferred_shared_bytes() / point_bytes, 1 << 20));
  const int most_items = std::min(device.max_group_size, 512);
  // A pass's neighbouring columns should fill lines of the cache.
  const int threads = kind == PassKind::only ? 128 / butterflies(0)
                                             : std::max(256 / butterflies(0), 128 / point_bytes);
  const int wanted = interleaved ? device.vector_bytes / (point_bytes / 2) : threads;
  columns = std::min({positive_tunable("columns", std::max(wanted, 1)), most_items,
                      std::max(most_places / length, 1)});
  columns = static_cast<int>(std::bit_floor<unsigned>(columns));
  if (interleaved) return;
  workers = std::min(butterflies(0), most_items / columns);
  choose_padding(128 / point_bytes, most_places);
}

/// Counts the turns that the group's first accesses take, where `banks` items are served at once.
int Tile::bank_conflicts(int banks) const {
  int turns = 0;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    for (int first = 0; first < std::min(columns * workers, 4 * banks); first += banks) {
      std::vector<int> users(banks);
      for (int item = first; item < std::min(columns * workers, first + banks); ++item) {
        const auto [column, worker] = role(stage, item);
        ++users[place(stage, column, worker) % banks];
      }
      turns += std::ranges::max(users) * (stage == 0 || is_last(stage) ? 1 : 2);
    }
  }
  return turns;
}

void Tile::choose_padding(int banks, int most_places) {
  std::tuple best{bank_conflicts(banks), 0, 0};
  for (block_padding_ = 0; block_padding_ < banks; ++block_padding_) {
    for (column_padding_ = 0; column_padding_ < banks; ++column_padding_) {
      if (places() > most_places) break;
      best = std::min(best, {bank_conflicts(banks), block_padding_, column_padding_});
    }
  }
  std::tie(std::ignore, block_padding_, column_padding_) = best;
}

}  // namespace crosslane::signals
