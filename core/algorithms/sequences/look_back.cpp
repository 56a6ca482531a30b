#include "core/algorithms/sequences/look_back.hpp"

#include <crosslane/atomic.hpp>
#include <crosslane/error.hpp>

namespace crosslane::detail {

// The cells hold the number of tiles taken, then level 0, then the others at equal distances.

std::int64_t TileBoard::cells(std::int64_t tiles, int words) {
  if (tiles > most_tiles) throw UsageError("a scan has too many tiles; raise the tunable loads");
  return 1 + (tiles + (levels - 1) * (tiles >> fan_bits)) * words;
}

TileBoard::TileBoard(const Group& group, const InOut<std::uint64_t>& cells, int words)
    : group_(group), cells_(cells), words_(words) {}

Index TileBoard::first_cell(const Value<int>& level, const Value<int>& node) const {
  const Index tiles = group_.count();
  const Index level_start = select(level == 0, 0, tiles + Index(level - 1) * (tiles >> fan_bits));
  return 1 + (level_start + node) * words_;
}

Value<int> TileBoard::take_tile() const {
  const Shared<int> taken(1);
  if_(group_.item(0) == 0, [&] {
    taken[0] = 0;
    if_(group_.count() > 1, [&] { taken[0] = cast<int>(Atomic(cells_[0]).add(1)); });
  });
  group_.barrier();
  return taken[0] & (most_tiles - 1);
}

void TileBoard::post(const Value<int>& level, const Value<int>& node, const Words& total) const {
  constexpr std::uint64_t mark = std::uint64_t{1} << 32;
  const Index first = first_cell(level, node);
  for (int k = 0; k < words_; ++k) {
    Atomic(cells_[first + k]).store(cast<std::uint64_t>(total[k]) | mark);
  }
}

Words TileBoard::wait_for(const Value<int>& level, const Value<int>& node) const {
  const Index first = first_cell(level, node);
  std::vector<Var<std::uint32_t>> total(words_);
  loop([&] {
    Value<bool> whole = true;
    for (int k = 0; k < words_; ++k) {
      const Value<std::uint64_t> cell = Atomic(cells_[first + k]).load();
      total[k] = cast<std::uint32_t>(cell);
      whole = whole & ((cell >> 32) != 0);
    }
    if_(whole, [] { break_(); });
  });
  return {total.begin(), total.end()};
}

}  // namespace crosslane::detail
