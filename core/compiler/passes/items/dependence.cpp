#include "core/compiler/passes/items/dependence.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace crosslane::passes {
namespace {

/// Walks the function until nothing more turns out to differ.
class DependenceFinder {
 public:
  DependenceFinder(const ir::Function& function, const TileSize& tile, Dependence& found)
      : function_(function), tile_(tile), found_(found) {
    while (std::exchange(changed_, false)) walk(function.body, 0, nullptr);
  }

 private:
  void widen(Axes& axes, Axes more) {
    changed_ = changed_ || (more & ~axes) != 0;
    axes |= more;
  }

  [[nodiscard]] Axes of_result(const ir::Statement& statement, Axes operands) const {
    switch (statement.kind) {
      case ir::Kind::compute:
        return rounded_axis(function_, statement.results[0], tile_) ? 0 : operands;
      case ir::Kind::read: return found_.variables[statement.target];
      case ir::Kind::load:
        // Elsewhere an item may read what it has written.
        return function_.memories[statement.target].access == ir::Access::read ? operands
                                                                               : all_axes;
      case ir::Kind::counted_loop: return operands;
      default: return all_axes;
    }
  }

  void walk(const ir::Region& region, Axes around, const ir::Statement* loop) {
    for (const ir::Statement& statement : region) {
      Axes operands = 0;
      for (const ir::Id operand : statement.operands) operands |= found_.values[operand];
      for (const ir::Id result : statement.results)
        widen(found_.values[result], of_result(statement, operands));
      if (statement.kind == ir::Kind::declare || statement.kind == ir::Kind::write)
        widen(found_.variables[statement.target], operands | around);
      if (statement.is_jump() && loop != nullptr) widen(found_.control[loop], around);
      if (statement.regions.empty()) continue;
      Axes& control = found_.control[&statement];
      widen(control, operands | around);
      for (const ir::Region& inner : statement.regions)
        walk(inner, control, statement.is_loop() ? &statement : loop);
    }
  }

  const ir::Function& function_;
  const TileSize& tile_;
  Dependence& found_;
  bool changed_ = true;
};

}  // namespace

Dependence::Dependence(const ir::Function& function, const TileSize& tile)
    : values(function.values.size()), variables(function.variables.size()) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const auto leaf = item_leaf(function, axis)) values[*leaf] = 1U << axis;
  }
  DependenceFinder(function, tile, *this);
}

std::optional<std::size_t> rounded_axis(const ir::Function& function, ir::Id value,
                                        const TileSize& tile) {
  const ir::ValueInfo& info = function.values[value];
  if (info.origin != ir::Origin::computed || info.op != ir::Op::bit_and) return {};
  const ir::ValueInfo& position = function.values[info.operands[0]];
  const auto mask = function.integer_constant(info.operands[1]);
  if (position.origin != ir::Origin::item || !mask) return {};
  return (*mask & (tile[position.payload] - 1)) == 0 ? std::optional(position.payload)
                                                     : std::nullopt;
}

std::optional<ir::Id> item_leaf(const ir::Function& function, std::size_t axis) {
  const auto leaf = std::ranges::find_if(function.values, [&](const ir::ValueInfo& value) {
    return value.origin == ir::Origin::item && value.payload == axis;
  });
  if (leaf == function.values.end()) return {};
  return static_cast<ir::Id>(leaf - function.values.begin());
}

bool reads_item(const ir::Function& function, std::size_t axis) {
  const std::optional<ir::Id> leaf = item_leaf(function, axis);
  return leaf && ir::used_values(function)[*leaf];
}

std::vector<bool> changing_in(const ir::Function& function, const ir::Statement& loop) {
  std::set<std::uint32_t> assigned;
  ir::for_each_statement(loop.regions[0], [&](const ir::Statement& statement) {
    if (statement.kind == ir::Kind::write || statement.kind == ir::Kind::declare)
      assigned.insert(statement.target);
  });
  std::vector<bool> changing(function.values.size());
  for (const ir::Id counter : loop.results) changing[counter] = true;
  ir::for_each_statement(loop.regions[0], [&](const ir::Statement& statement) {
    const bool follows_operands =
        statement.kind == ir::Kind::compute ||
        (statement.kind == ir::Kind::read && !assigned.contains(statement.target)) ||
        (statement.kind == ir::Kind::load &&
         function.memories[statement.target].access == ir::Access::read);
    const bool changes =
        !follows_operands ||
        std::ranges::any_of(statement.operands, [&](ir::Id id) { return changing[id]; });
    for (const ir::Id result : statement.results) changing[result] = changes;
  });
  return changing;
}

}  // namespace crosslane::passes
