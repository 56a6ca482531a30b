#include "core/compiler/passes/items/border_tests.hpp"

#include "core/compiler/passes/items/survey.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

using ir::Id;
using ir::Op;

/// Why an integer moves, if its least and greatest over a tile can be told from the arguments.
enum Motion : std::uint8_t { with_item = 1, with_counter = 2 };

class BorderFinder {
 public:
  BorderFinder(const ir::Function& function, BorderTests& found)
      : function_(function),
        found_(found),
        polynomials_(ir::polynomials_of(function)),
        motions_(function.values.size()) {
    for (Id id = 0; id < function.values.size(); ++id) {
      const bool is_item = info(id).origin == ir::Origin::item;
      found_.is_invariant.push_back(info(id).is_leaf() && !is_item);
      motions_[id] = is_item ? with_item : 0;
    }
    walk(function.body);
    found_.are_guards = !has_work_outside_ && found_.stand_ins.empty() && found_.laps.empty() &&
                        found_.in_one_row.empty() && found_.trips.empty() &&
                        std::ranges::all_of(found_.truths, [&](const auto& test) {
                          return is_guard(test.first, test.second);
                        });
  }

 private:
  [[nodiscard]] const ir::ValueInfo& info(Id id) const { return function_.values[id]; }
  [[nodiscard]] bool is_fixed(Id id) const {
    return found_.is_invariant[id] && ir::is_integer(function_.type(id));
  }
  [[nodiscard]] bool is_bounded(Id id) const { return motions_[id] != 0 || is_fixed(id); }
  [[nodiscard]] bool is_position(Id id) const { return (motions_[id] & with_item) != 0; }
  [[nodiscard]] bool is(Id id, Op op) const {
    return info(id).origin == ir::Origin::computed && info(id).op == op;
  }

  [[nodiscard]] bool is_guard(Id test, bool truth) const {
    const Id low = info(test).operands[truth ? 0 : 1];
    return (is(test, Op::less) || is(test, Op::less_equal)) && motions_[low] == with_item &&
           polynomials_[low].terms().size() == 1 && is_fixed(info(test).operands[truth ? 1 : 0]);
  }

  /// With a counter on the other side it would more likely bound a triangle than a border.
  [[nodiscard]] bool is_border_test(Id test) const {
    if (info(test).origin != ir::Origin::computed || !ir::is_comparison(info(test).op))
      return false;
    const auto [a, b, unused] = info(test).operands;
    if (!is_bounded(a) || !is_bounded(b) || !(is_position(a) || is_position(b))) return false;
    if (((motions_[a] | motions_[b]) & with_counter) == 0) return true;
    return (is(test, Op::less) || is(test, Op::less_equal)) && (is_fixed(a) || is_fixed(b));
  }

  /// Whether a limit lies beyond the interior's positions, or before them.
  [[nodiscard]] std::optional<bool> is_far(Id limit) const {
    const ir::Polynomial& sum = polynomials_[limit];
    if (const auto number = sum.number()) return *number >= shortest_row - 8;
    const auto is_size = [&](Id atom) {
      return info(atom).origin == ir::Origin::scalar_argument &&
             function_.scalars[info(atom).payload].role == ir::Role::size;
    };
    const auto takes_off = [](const auto& term) { return term.second < 0; };
    const bool is_difference =
        sum.terms().size() > 1 && std::ranges::any_of(sum.terms(), takes_off);
    return is_difference || sum.any_atom(is_size) ? std::optional(true) : std::nullopt;
  }

  /// What a condition's form says of its truth in the interior.
  [[nodiscard]] std::optional<bool> evident(Id test, int depth = 0) const {
    const auto [a, b, unused] = info(test).operands;
    if (const auto known = found_.truths.find(test); known != found_.truths.end())
      return known->second;
    if (depth == deepest_condition) return {};
    if (is(test, Op::bit_not)) {
      const auto inner = evident(a, depth + 1);
      return inner ? std::optional(!*inner) : std::nullopt;
    }
    if (is(test, Op::bit_and) || is(test, Op::bit_or)) {
      const bool decides = is(test, Op::bit_or);
      const auto left = evident(a, depth + 1);
      const auto right = evident(b, depth + 1);
      if (left == decides || right == decides) return decides;
      return left && right ? left : std::nullopt;
    }
    if (!is_border_test(test)) return {};
    if (is(test, Op::equal) || is(test, Op::not_equal)) return is(test, Op::not_equal);
    if (is_fixed(b)) return is_far(b);
    const auto first_is_far = is_fixed(a) ? is_far(a) : std::nullopt;
    return first_is_far ? std::optional(!*first_is_far) : std::nullopt;
  }

  void assume(Id test, bool truth, int depth = 0) {
    const auto [a, b, unused] = info(test).operands;
    if (depth == deepest_condition) return;
    if (is(test, Op::bit_not)) return assume(a, !truth, depth + 1);
    if (is(test, Op::bit_and) || is(test, Op::bit_or)) {
      const bool needs_both = is(test, Op::bit_and) == truth;
      for (const Id part : {a, b}) {
        if (const auto plain = evident(part, depth + 1); plain || needs_both)
          assume(part, plain.value_or(truth), depth + 1);
      }
    } else if (is_border_test(test)) {
      found_.truths.emplace(test, evident(test).value_or(truth));
    }
  }

  void take(Id result, Id operand) {
    found_.stand_ins[result] = operand;
    motions_[result] = motions_[operand];
    polynomials_ = ir::polynomials_of(function_, found_.stand_ins);
  }

  void visit_select(Id result) {
    const auto [test, yes, no] = info(result).operands;
    if (!is_position(yes) && !is_position(no)) return;
    std::optional<bool> truth = evident(test);
    if (!truth && is_position(yes) != is_position(no)) truth = is_position(yes);
    // As in `x + 1 < w ? x + 1 : x`. A bare position may be held against a radius too.
    if (!truth && is_border_test(test) &&
        is_fixed(info(test).operands[0]) != is_fixed(info(test).operands[1])) {
      const bool limit_is_last = is_fixed(info(test).operands[1]);
      const Id position = info(test).operands[limit_is_last ? 0 : 1];
      if (polynomials_[position].terms().size() > 1) truth = limit_is_last;
    }
    if (!truth) return;
    assume(test, *truth);
    if (const auto sure = assumed(test)) take(result, *sure ? yes : no);
  }

  /// The truth that follows from the assumptions so far.
  [[nodiscard]] std::optional<bool> assumed(Id test) const {
    if (const auto known = found_.truths.find(test); known != found_.truths.end())
      return known->second;
    const auto inner = is(test, Op::bit_not) ? assumed(info(test).operands[0]) : std::nullopt;
    return inner ? std::optional(!*inner) : std::nullopt;
  }

  [[nodiscard]] bool is_long_row(Id length) const {
    const ir::Polynomial& product = polynomials_[length];
    const auto may_be_short = [&](Id atom) { return function_.facts(atom).min < shortest_row; };
    if (product.terms().empty() || function_.facts(length).min > INT32_MAX) return false;
    return !may_be_short(length) ||
           (product.terms().size() == 1 && !product.number() && !product.any_atom(may_be_short));
  }

  void visit_division(Id result) {
    const Id position = info(result).operands[0];
    const Id length = info(result).operands[1];
    if (!is_position(position) || !is_fixed(length) || !is_long_row(length)) return;
    const ir::Polynomial& sum = polynomials_[position];
    for (const auto& [product, factor] : sum.terms()) {
      const bool moves = !std::ranges::all_of(product, [&](Id atom) { return is_fixed(atom); });
      if (moves && (product.size() > 1 || (factor != 1 && factor != -1))) return;
    }
    const bool has_quotient =
        std::ranges::any_of(function_.values, [&](const ir::ValueInfo& other) {
          return other.origin == ir::Origin::computed && other.op == Op::divide &&
                 other.operands == info(result).operands;
        });
    if (has_quotient || sum.terms().size() == 1) {
      if (motions_[position] != with_item) return;
      found_.in_one_row.insert(result);
    } else {
      // The lengths that were added to keep it positive, as in `(x - 1 + w) % w`.
      const auto& [row, factor] = *polynomials_[length].terms().begin();
      const auto added = sum.terms().find(row);
      const std::int64_t amount = added == sum.terms().end() ? 0 : added->second;
      found_.laps[result] =
          static_cast<int>(std::max<std::int64_t>((amount + factor / 2) / factor, 0));
    }
    motions_[result] = motions_[position];
  }

  void visit_computation(const ir::Statement& statement) {
    const Id result = statement.results[0];
    const std::vector<Id>& operands = statement.operands;
    if (std::ranges::all_of(operands, [&](Id id) { return found_.is_invariant[id]; })) {
      found_.is_invariant[result] = true;
      return;
    }
    const ir::Type type = function_.type(result);
    if (!ir::is_integer(type) || ir::size_of(type) < 4) return;
    if (statement.op == Op::select) return visit_select(result);
    if (!std::ranges::all_of(operands, [&](Id id) { return is_bounded(id); })) return;
    const Id a = operands.front();
    const Id b = operands.back();
    switch (statement.op) {
      case Op::divide:
      case Op::remainder: return visit_division(result);
      case Op::min:
      case Op::max:
        if (is_position(a) && is_fixed(b)) take(result, a);
        if (is_position(b) && is_fixed(a)) take(result, b);
        return;
      case Op::multiply:
        if (!is_fixed(a) && !is_fixed(b)) return;
        [[fallthrough]];
      case Op::add:
      case Op::subtract:
      case Op::negate:
      case Op::convert: motions_[result] = motions_[a] | motions_[b]; return;
      default: return;
    }
  }

  void visit_loop(const ir::Statement& loop) {
    const Id counter = loop.results[0];
    const Id begin = loop.operands[0];
    const Id end = loop.operands[1];
    if (!is_bounded(begin) || !is_bounded(end) || ir::size_of(function_.type(counter)) < 4) return;
    found_.loops[counter] = &loop;
    motions_[counter] = with_counter | motions_[begin] | motions_[end];
    const ir::Polynomial turns = polynomials_[end] - polynomials_[begin];
    if (is_position(begin) && function_.integer_constant(loop.operands[2]) == 1 &&
        !turns.any_atom([&](Id atom) { return !is_fixed(atom); }))
      found_.trips[counter] = turns;
  }

  void walk(const ir::Region& region) {
    for (const ir::Statement& statement : region) {
      if (statement.kind == ir::Kind::compute) visit_computation(statement);
      if (statement.kind == ir::Kind::counted_loop) visit_loop(statement);
      if (statement.is_loop()) walk(statement.regions[0]);
      if (statement.kind != ir::Kind::branch) continue;
      const Id test = statement.operands[0];
      // Where the form does not tell, the interior is where the work is.
      const std::optional<bool> truth = evident(test);
      const bool is_first = truth.value_or(work_of(function_, statement.regions[0]) >=
                                           work_of(function_, statement.regions[1]));
      const std::size_t known = found_.truths.size();
      assume(test, is_first);
      const bool leaves_work =
          &statement != &region.back() || !statement.regions[is_first ? 1 : 0].empty();
      has_work_outside_ = has_work_outside_ || (found_.truths.size() > known && leaves_work);
      if (truth != false) walk(statement.regions[0]);
      if (truth != true) walk(statement.regions[1]);
    }
  }

  /// Conditions share their parts, so that following all ways down would not end.
  static constexpr int deepest_condition = 12;

  const ir::Function& function_;
  BorderTests& found_;
  /// As in the interior.
  std::vector<ir::Polynomial> polynomials_;
  std::vector<int> motions_;
  /// For items that fail a branch's test.
  bool has_work_outside_ = false;
};

}  // namespace

BorderTests::BorderTests(const ir::Function& function) { BorderFinder(function, *this); }

}  // namespace crosslane::passes
