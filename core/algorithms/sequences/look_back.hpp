#pragma once

// How a group learns the total of all earlier tiles within one launch.

#include "core/algorithms/record_variable.hpp"
#include "core/algorithms/sequences/shared_scan.hpp"
#include "core/algorithms/sequences/words.hpp"

namespace crosslane::detail {

/// Device memory in which groups post totals, all zero at the launch.
///
/// Level 0 has a node for each tile, and every further level one for each 32 nodes below it. Each
/// word is stored with a mark that it is there, in one atomic, so no fence is needed.
class TileBoard {
 public:
  static constexpr int fan_bits = 5;
  static constexpr int fan = 1 << fan_bits;
  static constexpr int levels = 6;
  static constexpr std::int64_t most_tiles = std::int64_t{1} << (levels * fan_bits);

  /// The cells that so many tiles need, if a total has `words` words.
  static std::int64_t cells(std::int64_t tiles, int words);

  /// The launch has one group for each tile.
  TileBoard(const Group& group, const InOut<std::uint64_t>& cells, int words);

  /// The tile of this group. Tiles are taken in order, so all earlier ones have a running group.
  [[nodiscard]] Value<int> take_tile() const;

  void post(const Value<int>& level, const Value<int>& node, const Words& total) const;
  [[nodiscard]] Words wait_for(const Value<int>& level, const Value<int>& node) const;

 private:
  [[nodiscard]] Index first_cell(const Value<int>& level, const Value<int>& node) const;

  Group group_;
  InOut<std::uint64_t> cells_;
  int words_;
};

/// The tiles before a given one are, on each level of the board, the earlier siblings of its node.
/// The last tile of a node posts the node's total. So no sum runs from tile to tile: waits are
/// short, errors grow with the logarithm of the length, and every run has the same order.
class LookBack {
 public:
  LookBack(const Group& group, const TileBoard& board, const Value<int>& tile, Monoid monoid)
      : group_(group), board_(board), tile_(tile), monoid_(std::move(monoid)) {}

  /// Posts the tile's `total`, and gives that of all earlier tiles. All items call it.
  Record operator()(const Record& total) const {
    post_if_last(0, total);
    // Level 1 is posted before the wait for its siblings, or each would wait for the one before.
    if_(ends_node(1), [&] {
      sum_earlier_siblings(1);
      post_if_last(1, monoid_.combine(level_sums_.load(0), total));
      group_.barrier();
    });
    sum_earlier_siblings(TileBoard::levels);
    Record earlier = level_sums_.load(0);
    for (int level = 1; level < TileBoard::levels; ++level) {
      if (level > 1) post_if_last(level, monoid_.combine(earlier, total));
      earlier = monoid_.combine(level_sums_.load(level), earlier);
    }
    return earlier;
  }

 private:
  static constexpr int fan = TileBoard::fan;
  static constexpr int fan_bits = TileBoard::fan_bits;

  [[nodiscard]] Value<bool> ends_node(int level) const {
    return ((tile_ + 1) & ((1 << level * fan_bits) - 1)) == 0;
  }

  void post_if_last(int level, const Record& total) const {
    if_((group_.item(0) == 0) & ends_node(level),
        [&] { board_.post(level, tile_ >> level * fan_bits, to_words(total)); });
  }

  void sum_earlier_siblings(int levels) const {
    for_each_share(group_, levels * fan, [&](const Value<int>& watcher) {
      const Value<int> level = watcher >> fan_bits;
      const Value<int> own = tile_ >> level * fan_bits;
      const Value<int> sibling = (own & -fan) + (watcher & (fan - 1));
      const RecordVariable total(monoid_.identity());
      if_(sibling < own,
          [&] { total.write(from_words(monoid_.type, board_.wait_for(level, sibling))); });
      const Record found = total.read();
      siblings_.store(skewed(watcher), found);
    });
    group_.barrier();
    for_each_share(group_, levels, [&](const Value<int>& level) {
      const Record sum = fold(level * skewed(fan), fan);
      level_sums_.store(level, sum);
    });
    group_.barrier();
  }

  [[nodiscard]] Record fold(const Value<int>& first, int count) const {
    if (count == 1) return siblings_.load(first);
    const Record left = fold(first, count / 2);
    return monoid_.combine(left, fold(first + count / 2, count / 2));
  }

  Group group_;
  TileBoard board_;
  Value<int> tile_;
  Monoid monoid_;
  RecordArray siblings_ = RecordArray::shared(skewed(TileBoard::levels * fan), monoid_.type);
  RecordArray level_sums_ = RecordArray::shared(TileBoard::levels, monoid_.type);
};

}  // namespace crosslane::detail
