#include "core/compiler/passes/items/dependence.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

/// An integer variable to which each turn of a loop adds the same.
struct Induction {
  std::uint32_t variable = 0;
  /// As it is read at a turn's start.
  ir::Id value = 0;
  ir::Id step = 0;
};

bool may_skip_a_turns_end(const ir::Region& body) {
  return std::ranges::any_of(body, [](const ir::Statement& statement) {
    return statement.kind == ir::Kind::continue_loop ||
           (!statement.is_loop() && std::ranges::any_of(statement.regions, may_skip_a_turns_end));
  });
}

std::vector<Induction> inductions_of(const ir::Function& function, const ir::Statement& loop) {
  const ir::Region& body = loop.regions[0];
  if (may_skip_a_turns_end(body)) return {};
  std::vector<int> assignments(function.variables.size());
  std::vector<bool> is_inner(function.values.size());
  ir::for_each_statement(std::span(&loop, 1), [&](const ir::Statement& statement) {
    if (statement.kind == ir::Kind::write || statement.kind == ir::Kind::declare)
      ++assignments[statement.target];
    for (const ir::Id result : statement.results) is_inner[result] = true;
  });
  std::vector<Induction> inductions;
  std::map<ir::Id, std::uint32_t> read_from;
  for (const ir::Statement& statement : body) {
    if (statement.kind == ir::Kind::read) read_from[statement.results[0]] = statement.target;
    if (statement.kind != ir::Kind::write || assignments[statement.target] != 1) continue;
    const ir::ValueInfo& sum = function.values[statement.operands[0]];
    if (sum.origin != ir::Origin::computed || sum.op != ir::Op::add || !ir::is_integer(sum.type))
      continue;
    for (std::size_t k = 0; k < 2; ++k) {
      const auto read = read_from.find(sum.operands[k]);
      if (read != read_from.end() && read->second == statement.target &&
          !is_inner[sum.operands[1 - k]])
        inductions.push_back({statement.target, sum.operands[k], sum.operands[1 - k]});
    }
  }
  return inductions;
}

/// A loop goes on while `low < high`, or `low <= high`.
struct LoopTest {
  ir::Id low = 0;
  ir::Id high = 0;
  bool is_strict = true;
};

std::optional<LoopTest> test_of(const ir::Function& function, const ir::Statement& branch) {
  if (branch.kind != ir::Kind::branch) return {};
  const auto only_leaves = [&](std::size_t arm) {
    return branch.regions[arm].size() == 1 && branch.regions[1 - arm].empty() &&
           branch.regions[arm][0].kind == ir::Kind::break_loop;
  };
  if (!only_leaves(0) && !only_leaves(1)) return {};
  bool goes_on_if = only_leaves(1);
  ir::ValueInfo test = function.values[branch.operands[0]];
  for (; test.origin == ir::Origin::computed && test.op == ir::Op::bit_not;
       goes_on_if = !goes_on_if)
    test = function.values[test.operands[0]];
  const bool is_less = test.op == ir::Op::less;
  if (test.origin != ir::Origin::computed || !(is_less || test.op == ir::Op::less_equal)) return {};
  return goes_on_if ? LoopTest{test.operands[0], test.operands[1], is_less}
                    : LoopTest{test.operands[1], test.operands[0], !is_less};
}

/// The variables stay, and are assigned their values at each turn's start, which
/// `forward_variables` then carries to the reads.
class LoopCounter : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  using Statements = std::span<const ir::Statement>;

  void rewrite_each(Statements statements) {
    for (const ir::Statement& statement : statements) {
      out.at(statement.where);
      rewrite(statement);
    }
  }

  /// Opens a counted loop. With a step of 1, the inductions follow from its counter.
  ir::Id open_with(ir::Statement header, const std::vector<Induction>& inductions) {
    const ir::Id begin = header.operands[0];
    if (out.function().integer_constant(header.operands[2]) != 1)
      return out.open(std::move(header));
    std::vector<ir::Id> initial;
    initial.reserve(inductions.size());
    for (const Induction& each : inductions)
      initial.push_back(out.read(mapping.variables[each.variable]));
    const ir::Id counter = out.open(std::move(header));
    for (std::size_t k = 0; k < inductions.size(); ++k) {
      const ir::Type type = out.type(initial[k]);
      const ir::Id turns =
          out.binary(ir::Op::subtract, out.convert(counter, type), out.convert(begin, type));
      const ir::Id gained = out.binary(ir::Op::multiply, turns, mapped(inductions[k].step));
      out.write(mapping.variables[inductions[k].variable],
                out.binary(ir::Op::add, initial[k], gained));
    }
    return counter;
  }

  /// Whether the counter gets past `bound` before it could wrap around.
  [[nodiscard]] bool ends_within_its_type(ir::Id bound, ir::Int128 step, bool is_strict) const {
    const ir::Int128 beyond = is_strict ? step - (step > 0 ? 1 : -1) : step;
    const ir::Facts& facts = in.facts(bound);
    return ir::Facts{facts.min + beyond, facts.max + beyond}.fits(in.type(bound)) &&
           (step > 0 || ir::is_signed(in.type(bound)));
  }

  bool count(const ir::Statement& loop, std::vector<Induction> inductions) {
    const ir::Region& body = loop.regions[0];
    const auto exit = std::ranges::find_if_not(body, [](const ir::Statement& statement) {
      return statement.kind == ir::Kind::compute || statement.kind == ir::Kind::read ||
             statement.kind == ir::Kind::load;
    });
    const auto test = exit == body.end() ? std::nullopt : test_of(in, *exit);
    if (!test) return false;
    const auto tested = std::ranges::find_if(inductions, [&](const Induction& each) {
      const ir::Int128 step = in.integer_constant(each.step).value_or(0);
      return step != 0 && each.value == (step > 0 ? test->low : test->high);
    });
    if (tested == inductions.end()) return false;
    const Induction own = *tested;
    inductions.erase(tested);
    const ir::Int128 step = in.integer_constant(own.step).value_or(0);
    const ir::Id bound = step > 0 ? test->high : test->low;
    if (changing_in(in, loop)[bound] || !ends_within_its_type(bound, step, test->is_strict))
      return false;

    const Statements before_test(body.begin(), exit);
    rewrite_each(before_test);
    const int past = test->is_strict ? 0 : (step > 0 ? 1 : -1);
    const ir::Id end = out.with_constant(ir::Op::add, mapped(bound), past);
    const ir::Id counter = open_with(
        {.kind = ir::Kind::counted_loop, .operands = {mapped(own.value), end, mapped(own.step)}},
        inductions);
    out.write(mapping.variables[own.variable], counter);
    rewrite_each(before_test);
    rewrite_each({exit + 1, body.end()});
    out.close();
    return true;
  }

  void rewrite(const ir::Statement& statement) override {
    if (!statement.is_loop()) return copy(statement);
    const std::vector<Induction> inductions = inductions_of(in, statement);
    if (statement.kind == ir::Kind::loop) {
      if (!count(statement, inductions)) copy(statement);
      return;
    }
    define(statement, open_with(header_of(statement), inductions));
    rewrite_region(statement.regions[0]);
    out.close();
  }
};

}  // namespace

ir::Function count_loops(const ir::Function& function) { return LoopCounter(function).run(); }

}  // namespace crosslane::passes
