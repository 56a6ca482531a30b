#pragma once

// The passes of a radix sort, apart from the types that it moves.
//
// A pass orders the keys by one digit in three steps: count the digits of each tile, scan the
// counts, and move each tile's elements. No group waits for another.

#include "core/algorithms/sequences/words.hpp"

#include <crosslane/memory.hpp>

namespace crosslane::detail {

inline constexpr int digit_bits = 8;
inline constexpr int digit_values = 1 << digit_bits;

struct SortShape {
  /// The function of the sort's shared tunables; `words` is the size of a key with its values.
  static SortShape choose(int words);

  [[nodiscard]] int tile() const { return group_size * keys; }

  /// A group of one moves its keys one after the other; a larger one orders them first.
  int group_size = 1;
  /// Keys of a tile for each item.
  int keys = 1;
};

/// What a pass knows of its tiles. One group counts a stretch of `stretch` tiles.
template <Access access>
struct TileTables {
  /// For each stretch and digit: its count, and after the scan where its first such key goes.
  Span<std::int64_t, access> stretches;
  /// For each tile and digit: the stretch's earlier keys with that digit, less, if the group orders
  /// its keys first, the tile's keys with a smaller one.
  Span<int, access> tiles;
  Value<int> stretch;
};

/// One array that a pass moves.
struct SortColumn {
  int words;
  std::function<Words(const Index&)> load;
  std::function<void(const Index&, const Words&)> store;
};

struct SortKeys {
  Index count;
  std::function<Words(const Index&)> load;
  std::function<Word(const Words&)> digit;
  /// A key that no other comes after.
  Words last;
};

/// The body of the kernel that fills the tables.
void count_digits(const SortShape& shape, const SortKeys& keys,
                  const TileTables<Access::write>& tables);

/// The body of the kernel that moves the columns, of which the first is the keys.
void move_by_digit(const SortShape& shape, const SortKeys& keys,
                   const TileTables<Access::read>& tables, const std::vector<SortColumn>& columns);

}  // namespace crosslane::detail
