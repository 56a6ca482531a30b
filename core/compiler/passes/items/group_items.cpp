#include "core/compiler/passes/items/tile.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace crosslane::passes {
namespace {

ir::Signature grouped_signature(ir::Signature signature, const Tile& tile) {
  signature.group = {{tile.columns, tile.rows, 1},
                     {std::int64_t{tile.columns} * tile.items[0],
                      std::int64_t{tile.rows} * tile.items[1], tile.items[2]}};
  return signature;
}

/// Items do not depend on each other, so a thread may alternate between their statements. That puts
/// the accesses of neighbours side by side, and what items have in common is done once.
class ItemGrouper : public Rewriter {
 public:
  ItemGrouper(const ir::Function& input, const Tile& tile)
      : Rewriter(input, grouped_signature(input, tile)),
        tile_(tile),
        dependence_(input, tile.size()),
        items_(1) {}

 private:
  using Id = ir::Id;
  using Op = ir::Op;
  using Position = std::array<Id, 3>;
  /// Places in `items_`.
  using Company = std::vector<std::size_t>;

  struct Item {
    Position position{};
    std::array<int, 3> place{};
    /// That of the present item is the rewriter's own.
    Mapping mapping;
  };

  Id rewrite_leaf(const ir::ValueInfo& leaf) override {
    return leaf.origin == ir::Origin::item ? items_[present_].position[leaf.payload]
                                           : Rewriter::rewrite_leaf(leaf);
  }

  void turn_to(std::size_t item) {
    std::swap(mapping, items_[present_].mapping);
    present_ = item;
    std::swap(mapping, items_[present_].mapping);
  }

  [[nodiscard]] Axes axes_of(const ir::Statement& statement) const {
    if (!statement.regions.empty()) return dependence_.control.at(&statement);
    if (!statement.results.empty()) return dependence_.values[statement.results[0]];
    if (statement.kind == ir::Kind::store) return all_axes;
    return statement.is_jump() ? 0 : dependence_.variables[statement.target];
  }

  [[nodiscard]] std::vector<Company> divided(const Company& company, Axes axes) const {
    std::map<std::array<int, 3>, Company> by_place;
    for (const std::size_t item : company) {
      const auto [x, y, z] = items_[item].place;
      by_place[{includes(axes, 2) ? z : 0, includes(axes, 1) ? y : 0, includes(axes, 0) ? x : 0}]
          .push_back(item);
    }
    std::vector<Company> parts;
    parts.reserve(by_place.size());
    for (auto& [place, part] : by_place) parts.push_back(std::move(part));
    return parts;
  }

  /// Gives the rest of the company what the present item has got from a statement.
  void share(const ir::Statement& statement) {
    for (const std::size_t item : company_) {
      if (item == present_) continue;
      Mapping& other = items_[item].mapping;
      for (const Id result : statement.results) other.values[result] = mapping.values[result];
      if (statement.kind == ir::Kind::declare)
        other.variables[statement.target] = mapping.variables[statement.target];
    }
  }

  void rewrite_region(const ir::Region& region) override {
    if (company_.size() == 1) return Rewriter::rewrite_region(region);
    if (opened_ != nullptr) share(*std::exchange(opened_, nullptr));
    const Company all = company_;
    for (const ir::Statement& statement : region) {
      for (const Company& part : divided(all, axes_of(statement))) {
        out.at(statement.where);
        company_ = part;
        turn_to(part.front());
        opened_ = statement.is_loop() && part.size() > 1 ? &statement : nullptr;
        rewrite(statement);
        if (statement.regions.empty()) share(statement);
      }
    }
    company_ = all;
  }

  void rewrite(const ir::Statement& statement) override {
    const TileSize size = tile_.size();
    const auto axis = statement.kind == ir::Kind::compute
                          ? rounded_axis(in, statement.results[0], size)
                          : std::nullopt;
    if (!axis || size[*axis] == 1) return copy(statement);
    const bool is_origin = in.integer_constant(statement.operands[1]) == -size[*axis];
    define(statement, is_origin ? origin_[*axis]
                                : out.binary(Op::bit_and, origin_[*axis], operand(statement, 1)));
  }

  /// Where a tile is a whole group, the slow one at the launch's end should not start last.
  Id group_along(std::uint32_t axis) {
    const Id group = out.group_index(axis);
    if (axis != 0 || chosen_count(in, Choice::staged_turns) == 1) return group;
    const Id later = out.binary(Op::subtract, out.argument(ir::slot::group_count), group);
    return out.with_constant(Op::max, out.with_constant(Op::add, later, -1), 0);
  }

  /// A tile's threads are consecutive, so that they make a subgroup.
  void locate() {
    const ir::GroupShape group = out.function().group.value_or(ir::GroupShape{});
    const int together = tile_.threads[0] * tile_.threads[1];
    Id lane = out.with_constant(Op::remainder, out.local_id(), together);
    Id tile = together == group.items() ? out.integer(ir::Type::i32, 0)
                                        : out.with_constant(Op::divide, out.local_id(), together);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      const auto next_digit = [&](Id& number, int base) {
        const Id digit = base == 1 ? out.integer(ir::Type::i32, 0)
                                   : out.with_constant(Op::remainder, number, base);
        number = out.with_constant(Op::divide, number, base);
        return out.convert(digit, ir::Type::i64);
      };
      const int tiles = group.size[axis] / tile_.threads[axis];
      const Id earlier = out.with_constant(Op::multiply, group_along(axis), tiles);
      const Id own = out.binary(Op::add, earlier, next_digit(tile, tiles));
      origin_[axis] = out.with_constant(Op::multiply, own, tile_.size()[axis]);
      lane_[axis] = next_digit(lane, tile_.threads[axis]);
      const int gap = axis == 0 && tile_.are_apart ? 1 : tile_.items[axis];
      items_[0].position[axis] =
          out.binary(Op::add, origin_[axis], out.with_constant(Op::multiply, lane_[axis], gap));
    }
  }

  /// The tests that the launch has all positions from `first` on, for so many along each axis.
  std::vector<Id> room_tests(const Position& first, const TileSize& size) {
    std::vector<Id> tests;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      if (axis > 0 && out.function().group.value_or(ir::GroupShape{}).covers[axis] == 1) continue;
      const Id last = out.with_constant(Op::add, first[axis], size[axis] - 1);
      tests.push_back(out.binary(Op::less, last, out.argument(ir::slot::extent + axis)));
    }
    return tests;
  }

  Id has_room(const Position& first, const TileSize& size) {
    Id all = out.integer(ir::Type::boolean, 1);
    for (const Id test : room_tests(first, size)) all = out.binary(Op::bit_and, all, test);
    return all;
  }

  [[nodiscard]] bool implies(Id condition, Id part) const {
    const ir::ValueInfo& value = out.function().values[condition];
    return condition == part || (value.origin == ir::Origin::computed && value.op == Op::bit_and &&
                                 (value.operands[1] == part || implies(value.operands[0], part)));
  }

  /// The body's one branch, if a tile takes it as a whole, and its first arm only within the
  /// launch. `split_borders` leaves such a body, unless its test turns out to be constant.
  const ir::Statement* branch_of_tiles() {
    if (in.body.empty() || in.body.back().kind != ir::Kind::branch) return nullptr;
    Axes within_tile = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      within_tile |= (tile_.size()[axis] > 1 ? 1U : 0U) << axis;
    for (const ir::Statement& statement : std::span(in.body).first(in.body.size() - 1)) {
      if (statement.kind != ir::Kind::compute || (axes_of(statement) & within_tile) != 0)
        return nullptr;
      rewrite(statement);
    }
    const auto is_implied = [&](Id test) { return implies(operand(in.body.back(), 0), test); };
    return std::ranges::all_of(room_tests(origin_, tile_.size()), is_implied) ? &in.body.back()
                                                                              : nullptr;
  }

  void run_as_one(const ir::Region& region) {
    const Position first = items_[0].position;
    items_.clear();
    for (int k = 0; k < tile_.count(); ++k) {
      const auto [across, down, deep] = tile_.items;
      Item& item = items_.emplace_back(
          Item{first, {k % across, k / across % down, k / across / down}, mapping});
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const int gap = axis == 0 && tile_.are_apart ? tile_.threads[0] : 1;
        item.position[axis] =
            out.with_constant(Op::add, first[axis], ir::Int128{gap} * item.place[axis]);
      }
    }
    company_.resize(items_.size());
    std::iota(company_.begin(), company_.end(), 0);
    rewrite_region(region);
    turn_to(0);
    company_ = {0};
  }

  /// Neighbouring threads take neighbouring items, as they would without any rewrite.
  void run_singly(const ir::Region& region) {
    const int count = tile_.count();
    const auto number = [&](int value) { return out.integer(ir::Type::i64, value); };
    const Id turn = count == 1 ? number(0)
                               : out.open({.kind = ir::Kind::counted_loop,
                                           .operands = {number(0), number(count), number(1)},
                                           .unroll = 1});
    const Id row =
        out.binary(Op::add, out.with_constant(Op::multiply, turn, tile_.threads[1]), lane_[1]);
    Id place =
        out.binary(Op::add, out.with_constant(Op::multiply, row, tile_.threads[0]), lane_[0]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Id within = out.with_constant(Op::remainder, place, tile_.size()[axis]);
      items_[0].position[axis] = out.binary(Op::add, origin_[axis], within);
      place = out.with_constant(Op::divide, place, tile_.size()[axis]);
    }
    out.if_then(has_room(items_[0].position, {1, 1, 1}), [&] { rewrite_region(region); });
    if (count > 1) out.close();
  }

  /// Whether the launch's promises leave no tile with only some of its items.
  [[nodiscard]] bool has_whole_tiles() const {
    const auto divides = [&](std::size_t axis) {
      return in.scalars[ir::slot::extent + axis].facts.zero_bits >=
             std::countr_zero(static_cast<std::uint64_t>(tile_.size()[axis]));
    };
    return divides(0) && divides(1) && divides(2);
  }

  void rewrite_body() override {
    locate();
    const ir::Statement* const split =
        chosen(in, Choice::split_borders) != 0 ? branch_of_tiles() : nullptr;
    out.if_then(split != nullptr ? operand(*split, 0) : has_room(origin_, tile_.size()),
                [&] { run_as_one(split != nullptr ? split->regions[0] : in.body); });
    if (split == nullptr && has_whole_tiles()) return;
    out.open_else();
    run_singly(split != nullptr ? split->regions[1] : in.body);
    out.close();
  }

  Tile tile_;
  Dependence dependence_;
  /// The tile's first position, and the thread's place among the tile's.
  Position origin_{};
  Position lane_{};
  std::vector<Item> items_;
  std::size_t present_ = 0;
  /// The items for which the present statement is done once.
  Company company_{0};
  /// A loop whose counter the company has yet to learn.
  const ir::Statement* opened_ = nullptr;
};

}  // namespace

ir::Function group_items(ir::Function function) {
  if (function.group || chosen(function, Choice::group_threads) == 0) return function;
  return ItemGrouper(function, Tile(function)).run();
}

}  // namespace crosslane::passes
