#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/survey.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

class WalkAligner : public Rewriter {
 public:
  explicit WalkAligner(const ir::Function& input) : Rewriter(input), survey_(input) {}

 private:
  using Id = ir::Id;
  using Op = ir::Op;

  /// One whose row's start is known before the loop.
  [[nodiscard]] const Pattern* walk_in(const ir::Statement& loop) const {
    const auto is_made_within = [&](Id atom) {
      return atom > loop.results[0] && !in.values[atom].is_leaf();
    };
    const auto found = std::ranges::find_if(survey_.accesses, [&](const Pattern& access) {
      return access.loop == &loop && access.walks_own_row() && access.turn_stride() == 1 &&
             !access.index.any_atom(is_made_within);
    });
    return found == survey_.accesses.end() ? nullptr : &*found;
  }

  void run_from(const ir::Statement& loop, Id first, Id count, int unroll) {
    const ir::Type type = out.type(count);
    const Id turn = out.open({.kind = ir::Kind::counted_loop,
                              .operands = {out.integer(type, 0), count, out.integer(type, 1)},
                              .unroll = unroll});
    define(loop, out.binary(Op::add, first, turn));
    rewrite_region(loop.regions[0]);
    out.close();
  }

  void rewrite(const ir::Statement& statement) override {
    const Pattern* const walk = may_unroll(in, statement) ? walk_in(statement) : nullptr;
    if (walk == nullptr) return copy(statement);
    const Id begin = operand(statement, 0);
    const Id end = out.binary(Op::max, operand(statement, 1), begin);
    const Id count = out.binary(Op::subtract, end, begin);
    if (out.function().facts(end).max - out.function().facts(begin).min >
        ir::highest(out.type(end)))
      return copy(statement);
    define(statement, begin);
    const Id start = walk->index.emit(out, [&](Id atom) { return mapped(atom); });
    const int block = ir::widest_access / walk->bytes;
    const Id aligned =
        out.with_constant(Op::bit_and, out.with_constant(Op::add, start, block - 1), -block);
    // As a difference it cancels against `start` in the index, and masked it has a small range.
    const Id ahead = out.convert(out.binary(Op::subtract, aligned, start), out.type(begin));
    const Id first_turns =
        out.binary(Op::min, out.with_constant(Op::bit_and, ahead, block - 1), count);
    run_from(statement, begin, first_turns, 1);
    run_from(statement, out.binary(Op::add, begin, ahead),
             out.binary(Op::subtract, count, first_turns), 0);
  }

  Survey survey_;
};

}  // namespace

ir::Function align_walks(ir::Function function) {
  if (chosen(function, Choice::aligned_walks) != 0) function = WalkAligner(function).run();
  return function;
}

}  // namespace crosslane::passes
