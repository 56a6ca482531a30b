#pragma once

#include "core/compiler/ir/function.hpp"

#include <map>

namespace crosslane::passes {

/// A set of the axes x, y and z.
using Axes = unsigned;
inline constexpr Axes all_axes = 7;
constexpr bool includes(Axes axes, std::size_t axis) { return (axes >> axis & 1U) != 0; }

/// The items along each axis of a tile, which starts at a multiple of them. All are powers of two.
using TileSize = std::array<std::int64_t, 3>;

/// Along which axes things differ among the items of one tile of an item kernel.
struct Dependence {
  Dependence(const ir::Function& function, const TileSize& tile);

  std::vector<Axes> values;
  std::vector<Axes> variables;
  /// For a branch or a loop: whether items reach it, and how they go through it.
  std::map<const ir::Statement*, Axes> control;
};

/// The axis, if `value` rounds an item's position down to a multiple of the tile or more.
std::optional<std::size_t> rounded_axis(const ir::Function& function, ir::Id value,
                                        const TileSize& tile);

std::optional<ir::Id> item_leaf(const ir::Function& function, std::size_t axis);
bool reads_item(const ir::Function& function, std::size_t axis);

/// By Id: the values that may differ from one turn of `loop` to the next.
std::vector<bool> changing_in(const ir::Function& function, const ir::Statement& loop);

}  // namespace crosslane::passes
