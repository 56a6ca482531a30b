#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/hopeful_division.hpp"
#include "core/compiler/passes/items/survey.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <bit>
#include <set>
#include <utility>

namespace crosslane::passes {
namespace {

class TurnUnroller : public Rewriter {
 public:
  TurnUnroller(const ir::Function& input, int turns, bool divides_hopefully)
      : Rewriter(input),
        turns_(turns),
        divides_hopefully_(divides_hopefully),
        loads_early_(chosen(input, Choice::early_loads) != 0) {}

 private:
  using Id = ir::Id;
  using Op = ir::Op;

  /// A device's compiler moves no load past a branch, and long functions have branches.
  [[nodiscard]] bool holds_loads_back(const ir::Statement& loop) const {
    return ir::any_statement(loop.regions[0], [&](const ir::Statement& statement) {
      if (statement.kind != ir::Kind::compute) return statement.kind == ir::Kind::branch;
      const Op op = statement.op;
      return ir::has(op, ir::OpRow::elementary) ||
             (in.type(statement.results[0]) == ir::Type::f64 &&
              (op == Op::divide || op == Op::sqrt || op == Op::rsqrt));
    });
  }

  void write_out(const ir::Statement& loop, Id first, int turns) {
    // More would take too many registers.
    constexpr int loaded_together = 4;
    const bool loads_early =
        loads_early_ && turns > 1 && hopeful_ == nullptr && holds_loads_back(loop);
    for (int turn = 0; turn < turns; ++turn) {
      if (loads_early && turn % loaded_together == 0) {
        // `reuse_loads` then drops each turn's own.
        for (int next = turn; next < std::min(turn + loaded_together, turns); ++next) {
          define(loop, out.with_constant(Op::add, first, next));
          for (const ir::Statement* early : ahead_of_their_turn(in, loop)) copy(*early);
        }
      }
      define(loop, out.with_constant(Op::add, first, turn));
      rewrite_region(loop.regions[0]);
    }
  }

  void run_in_steps(const ir::Statement& loop, Id begin, Id end, int turns) {
    const bool is_main = turns == turns_;
    const Id first = out.open({.kind = ir::Kind::counted_loop,
                               .operands = {begin, end, out.integer(out.type(begin), turns)},
                               .unroll = is_main ? 0 : 1});
    if (is_main && divides_hopefully_ && HopefulDivision::suits(in, loop)) {
      write_out_hopefully(loop, first);
    } else {
      write_out(loop, first, turns);
    }
    out.close();
  }

  void write_out_hopefully(const ir::Statement& loop, Id first) {
    std::map<std::uint32_t, Id> before;
    std::set<std::uint32_t> inner;
    ir::for_each_statement(loop.regions[0], [&](const ir::Statement& statement) {
      if (statement.kind == ir::Kind::declare) inner.insert(statement.target);
      if (statement.kind != ir::Kind::write || inner.contains(statement.target)) return;
      const std::uint32_t variable = mapping.variables[statement.target];
      if (!before.contains(variable)) before[variable] = out.read(variable);
    });
    HopefulDivision division(out);
    hopeful_ = &division;
    write_out(loop, first, turns_);
    hopeful_ = nullptr;
    out.if_then(division.went_wrong(), [&] {
      for (const auto& [variable, value] : before) out.write(variable, value);
      run_in_steps(loop, first, out.with_constant(Op::add, first, turns_), 1);
    });
  }

  void unroll(const ir::Statement& loop) {
    const Id begin = operand(loop, 0);
    const Id end = operand(loop, 1);
    const ir::Facts from = out.function().facts(begin);
    const ir::Facts to = out.function().facts(end);
    // The first form has the better facts, and only the second is right where the difference wraps.
    const Id count = ir::Facts{to.min - from.max, to.max - from.min}.fits(out.type(end))
                         ? out.with_constant(Op::max, out.binary(Op::subtract, end, begin), 0)
                         : out.binary(Op::subtract, out.binary(Op::max, end, begin), begin);
    const int zero_bits = out.function().facts(count).zero_bits;
    Id done = begin;
    for (const int turns : std::set<int, std::greater<>>{turns_, std::min(turns_, 4), 1}) {
      const Id stop = out.binary(Op::add, begin, out.with_constant(Op::bit_and, count, -turns));
      run_in_steps(loop, std::exchange(done, stop), stop, turns);
      if (zero_bits >= std::countr_zero(static_cast<unsigned>(turns))) return;
    }
  }

  void rewrite(const ir::Statement& statement) override {
    if (hopeful_ != nullptr && HopefulDivision::takes(in, statement)) {
      const Id a = operand(statement, 0);
      return define(statement, statement.op == Op::sqrt
                                   ? hopeful_->root(a)
                                   : hopeful_->quotient(a, operand(statement, 1)));
    }
    if (!is_in_rolled_loop_ && may_unroll(in, statement)) return unroll(statement);
    const bool was_rolled = is_in_rolled_loop_;
    is_in_rolled_loop_ = was_rolled || statement.unroll == 1;
    copy(statement);
    is_in_rolled_loop_ = was_rolled;
  }

  int turns_;
  bool divides_hopefully_;
  bool loads_early_;
  HopefulDivision* hopeful_ = nullptr;
  /// As are the items of a tile at a border, whose code is kept short.
  bool is_in_rolled_loop_ = false;
};

}  // namespace

ir::Function unroll_turns(ir::Function function, bool divides_hopefully) {
  const int turns = chosen_count(function, Choice::loop_turns);
  if (turns > 1) function = TurnUnroller(function, turns, divides_hopefully).run();
  return function;
}

}  // namespace crosslane::passes
