#pragma once

#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/dependence.hpp"

#include <numeric>

namespace crosslane::passes {

/// The items that go through the interior's code, or else through the general one, together.
struct Tile {
  explicit Tile(const ir::Signature& signature)
      : items{chosen_count(signature, Choice::items_x), chosen_count(signature, Choice::items_y),
              chosen_count(signature, Choice::items_z)},
        are_apart(chosen(signature, Choice::items_apart) != 0) {
    const int group = chosen_count(signature, Choice::group_threads);
    const int wanted = chosen(signature, Choice::group_columns);
    columns = wanted > 0 && group % wanted == 0 ? wanted : group;
    rows = group / columns;
    const int together = chosen_count(signature, Choice::tile_threads);
    const int across = chosen(signature, Choice::tile_columns);
    threads[0] = std::gcd(columns, across > 0 && rows > 1 ? std::min(across, together) : together);
    threads[1] = std::gcd(rows, together / threads[0]);
  }

  [[nodiscard]] int count() const { return items[0] * items[1] * items[2]; }
  [[nodiscard]] TileSize size() const {
    return {std::int64_t{threads[0]} * items[0], std::int64_t{threads[1]} * items[1], items[2]};
  }

  /// Of each thread, or lane, along each axis.
  std::array<int, 3> items;
  /// Whether a thread's items along x lie a tile's threads apart, and not side by side.
  bool are_apart;
  /// Of the tile.
  std::array<int, 3> threads{1, 1, 1};
  /// The threads of a group.
  int columns = 1;
  int rows = 1;
};

}  // namespace crosslane::passes
