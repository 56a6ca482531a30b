#include "core/compiler/passes/items/split_borders.hpp"

#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/border_tests.hpp"
#include "core/compiler/passes/items/survey.hpp"
#include "core/compiler/passes/items/tile.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

/// Works out, from the least and greatest value of each position within a tile, whether all its
/// items are in the interior. The bounds are i64, and each is required to fit 32 bits and its own
/// type, so that nothing wraps around between them.
class BorderSplitter : public Rewriter {
 public:
  enum class Goal : std::uint8_t { both_parts, interior };

  BorderSplitter(const ir::Function& input, const BorderTests& tests, const TileSize& tile,
                 Goal goal)
      : Rewriter(input), tests_(tests), tile_(tile), goal_(goal) {}

 private:
  using Id = ir::Id;
  using Op = ir::Op;
  struct Bounds {
    Id least = 0;
    Id most = 0;
  };

  Id number(ir::Int128 value) { return out.integer(ir::Type::i64, value); }
  Id plus(Id value, int more) { return out.with_constant(Op::add, value, more); }

  /// Of those that differ only in their constants, the strictest is kept.
  void require_at_most(Id a, Id b) {
    if (out.function().facts(a).max <= out.function().facts(b).min) return;
    const ir::Sum left = ir::split_constant(out.function(), a);
    const ir::Sum right = ir::split_constant(out.function(), b);
    const ir::Int128 gap = left.offset - right.offset;
    ir::Int128& widest = gaps_.try_emplace({left.base, right.base}, gap).first->second;
    widest = std::max(widest, gap);
  }

  void require_within(const Bounds& inner, const Bounds& outer) {
    require_at_most(outer.least, inner.least);
    require_at_most(inner.most, outer.most);
  }

  Id hoisted(Id old) {
    const ir::ValueInfo& value = in.values[old];
    if (value.is_leaf()) return mapped(old);
    if (const auto known = hoisted_.find(old); known != hoisted_.end()) return known->second;
    std::vector<Id> operands(ir::op_table[value.op].arity);
    for (std::size_t k = 0; k < operands.size(); ++k) operands[k] = hoisted(value.operands[k]);
    return hoisted_[old] = out.compute(value.op, value.type, operands);
  }

  Bounds product_bounds(Id moving, Id fixed) {
    const Bounds range = bounds(moving);
    const Id factor = bounds(fixed).least;
    const Bounds scaled{out.binary(Op::multiply, range.least, factor),
                        out.binary(Op::multiply, range.most, factor)};
    if (out.function().facts(factor).max < 0) return {scaled.most, scaled.least};
    require_at_most(number(0), factor);
    return scaled;
  }

  Bounds division_bounds(Id old) {
    const ir::ValueInfo& value = in.values[old];
    const Bounds position = bounds(value.operands[0]);
    const Id length = bounds(value.operands[1]).least;
    const auto narrow = [&](Id wide) { return out.convert(wide, ir::Type::i32); };
    const auto laps = tests_.laps.find(old);
    const Id quotient =
        laps != tests_.laps.end()
            ? number(laps->second)
            : out.convert(out.binary(Op::divide, narrow(position.least), narrow(length)),
                          ir::Type::i64);
    const Id start = out.binary(Op::multiply, quotient, length);
    const Bounds rest{out.binary(Op::subtract, position.least, start),
                      out.binary(Op::subtract, position.most, start)};
    require_at_most(number(0), position.least);
    require_within(rest, {number(0), plus(length, -1)});
    taken_off_[old] = value.op == Op::divide ? quotient : start;
    return value.op == Op::divide ? Bounds{quotient, quotient} : rest;
  }

  Bounds extreme_bounds(Id old, Id stand_in) {
    const ir::ValueInfo& value = in.values[old];
    const Bounds own = bounds(stand_in);
    if (value.op == Op::select) return own;
    const Bounds limit = bounds(value.operands[value.operands[0] == stand_in ? 1 : 0]);
    if (value.op == Op::min) require_at_most(own.most, limit.least);
    if (value.op == Op::max) require_at_most(limit.most, own.least);
    return own;
  }

  Bounds counter_bounds(const ir::Statement& loop) {
    const Bounds begin = bounds(loop.operands[0]);
    const Bounds end = bounds(loop.operands[1]);
    return in.counts_down(loop) ? Bounds{plus(end.least, 1), begin.most}
                                : Bounds{begin.least, plus(end.most, -1)};
  }

  Bounds difference(const Bounds& a, const Bounds& b) {
    return {out.binary(Op::subtract, a.least, b.most), out.binary(Op::subtract, a.most, b.least)};
  }

  Bounds unchecked_bounds(Id old) {
    const ir::ValueInfo& value = in.values[old];
    const auto [a, b, unused] = value.operands;
    if (tests_.is_invariant[old]) {
      const Id fixed = out.convert(hoisted(old), ir::Type::i64);
      return {fixed, fixed};
    }
    if (value.origin == ir::Origin::item) {
      const Id first = first_of_tile(value.payload);
      return {first, out.with_constant(Op::add, first, tile_[value.payload] - 1)};
    }
    if (tests_.loops.contains(old)) return counter_bounds(*tests_.loops.at(old));
    if (tests_.stand_ins.contains(old)) return extreme_bounds(old, tests_.stand_ins.at(old));
    switch (value.op) {
      case Op::convert: return bounds(a);
      case Op::negate: return difference({number(0), number(0)}, bounds(a));
      case Op::multiply:
        return tests_.is_invariant[b] ? product_bounds(a, b) : product_bounds(b, a);
      case Op::add:
      case Op::subtract: {
        const Bounds left = bounds(a);
        const Bounds right = bounds(b);
        if (value.op == Op::subtract) return difference(left, right);
        return {out.binary(Op::add, left.least, right.least),
                out.binary(Op::add, left.most, right.most)};
      }
      default: return division_bounds(old);
    }
  }

  Bounds bounds(Id old) {
    if (const auto known = bounds_.find(old); known != bounds_.end()) return known->second;
    const Bounds found = unchecked_bounds(old);
    const ir::Type type = ir::is_signed(in.type(old)) ? ir::Type::i32 : ir::Type::u32;
    require_within(found, {number(ir::lowest(type)), number(ir::highest(ir::Type::i32))});
    return bounds_[old] = found;
  }

  /// Returns what cannot be said as an order between two bounds.
  Id require_truth(Id test, bool truth) {
    const ir::ValueInfo& value = in.values[test];
    const Bounds a = bounds(value.operands[0]);
    const Bounds b = bounds(value.operands[1]);
    if (value.op == Op::equal || value.op == Op::not_equal) {
      const Id is_below = out.binary(Op::less, a.most, b.least);
      return out.binary(Op::bit_or, is_below, out.binary(Op::less, b.most, a.least));
    }
    const int margin = (value.op == Op::less) == truth ? 1 : 0;
    require_at_most(plus((truth ? a : b).most, margin), (truth ? b : a).least);
    return out.integer(ir::Type::boolean, 1);
  }

  Id first_of_tile(std::size_t axis) {
    return out.with_constant(Op::bit_and, out.leaf(ir::Origin::item, ir::Type::i64, axis),
                             -tile_[axis]);
  }

  Id is_interior() {
    Id all = out.integer(ir::Type::boolean, 1);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      const Id last = out.with_constant(Op::add, first_of_tile(axis), tile_[axis] - 1);
      all = out.binary(Op::bit_and, all,
                       out.binary(Op::less, last, out.argument(ir::slot::extent + axis)));
    }
    for (const auto& [test, truth] : tests_.truths)
      all = out.binary(Op::bit_and, all, require_truth(test, truth));
    for (const auto& [value, stand_in] : tests_.stand_ins) {
      if (in.values[value].op != Op::select) bounds(value);
    }
    for (const auto& [value, quotient] : tests_.laps) bounds(value);
    for (const Id value : tests_.in_one_row) bounds(value);
    for (const auto& [counter, turns] : tests_.trips) {
      const std::vector<Id>& ends = tests_.loops.at(counter)->operands;
      const Bounds begin = bounds(ends[0]);
      require_within(difference(bounds(ends[1]), begin),
                     {number(-small_limit), number(small_limit)});
    }
    for (const auto& [bases, gap] : gaps_) {
      const Id left = out.with_constant(Op::add, bases.first.value_or(number(0)), gap);
      all = out.binary(Op::bit_and, all,
                       out.binary(Op::less_equal, left, bases.second.value_or(number(0))));
    }
    return all;
  }

  /// All items count from 0 to the same end, so that they can share the loop.
  void count_from_zero(const ir::Statement& loop, const ir::Polynomial& turns) {
    const ir::Type type = in.type(loop.results[0]);
    ir::Statement header = header_of(loop);
    header.operands = {out.integer(ir::Type::i32, 0),
                       turns.emit(out, [&](Id atom) { return mapped(atom); }),
                       out.integer(ir::Type::i32, 1)};
    const Id turn = out.convert(out.open(std::move(header)), type);
    define(loop, out.binary(Op::add, operand(loop, 0), turn));
    rewrite_region(loop.regions[0]);
    out.close();
  }

  void rewrite(const ir::Statement& statement) override {
    if (!is_inside_ && statement.is_loop() &&
        ir::any_statement(statement.regions[0], std::mem_fn(&ir::Statement::is_loop))) {
      // Few items come this way, so it is kept short.
      ir::Statement header = header_of(statement);
      if (statement.kind == ir::Kind::counted_loop) header.unroll = 1;
      return emit(statement, std::move(header));
    }
    if (!is_inside_ || statement.results.empty()) return copy(statement);
    const Id result = statement.results[0];
    if (tests_.trips.contains(result)) return count_from_zero(statement, tests_.trips.at(result));
    if (tests_.truths.contains(result))
      return define(statement, out.integer(ir::Type::boolean, tests_.truths.at(result) ? 1 : 0));
    if (tests_.stand_ins.contains(result))
      return define(statement, mapped(tests_.stand_ins.at(result)));
    if (!taken_off_.contains(result)) return copy(statement);
    const Id known = out.convert(taken_off_.at(result), in.type(result));
    define(statement, statement.op == Op::divide
                          ? known
                          : out.binary(Op::subtract, operand(statement, 0), known));
  }

  void rewrite_body() override {
    const Id condition = is_interior();
    is_inside_ = true;
    if (goal_ == Goal::interior) return rewrite_region(in.body);
    out.if_then(condition, [&] { rewrite_region(in.body); });
    is_inside_ = false;
    out.open_else();
    rewrite_region(in.body);
    out.close();
  }

  const BorderTests& tests_;
  TileSize tile_;
  Goal goal_;
  bool is_inside_ = false;
  std::map<Id, Id> hoisted_;
  std::map<Id, Bounds> bounds_;
  /// Of a quotient, its value. Of a remainder, the whole rows before it.
  std::map<Id, Id> taken_off_;
  /// Each says that the first base, plus the gap, is at most the second.
  std::map<std::pair<std::optional<Id>, std::optional<Id>>, ir::Int128> gaps_;
};

}  // namespace

Preview::Preview(const ir::Function& tidy, bool may_split) : interior(tidy) {
  if (may_split) {
    const BorderTests tests(tidy);
    // What differs only along y and z parts no lanes.
    const std::vector<Axes> axes = Dependence(tidy, any_tile).values;
    const auto parts_lanes = [&](const auto& entry) { return includes(axes[entry.first], 0); };
    is_split = std::ranges::any_of(tests.truths, parts_lanes) ||
               std::ranges::any_of(tests.stand_ins, parts_lanes) ||
               std::ranges::any_of(tests.laps, parts_lanes) ||
               std::ranges::any_of(tests.trips, parts_lanes) || !tests.in_one_row.empty();
    has_borders = is_split && !tests.are_guards;
    saves_divisions = !tests.laps.empty() || !tests.in_one_row.empty();
    if (is_split)
      interior = BorderSplitter(tidy, tests, any_tile, BorderSplitter::Goal::interior).run();
  }
  interior = expand_loops(remove_dead_code(std::move(interior)), long_expansion);
  interior = remove_dead_code(forward_variables(interior));
}

ir::Function split_borders(ir::Function function) {
  if (chosen(function, Choice::split_borders) == 0) return function;
  return BorderSplitter(function, BorderTests(function), Tile(function).size(),
                        BorderSplitter::Goal::both_parts)
      .run();
}

}  // namespace crosslane::passes
