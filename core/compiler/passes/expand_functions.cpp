#include "core/compiler/passes/exact/routines.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class FunctionExpander : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  using Op = ir::Op;
  using Term = exact::Term;

  /// Only the lanes in which the short way fails call the C library.
  Term circular(Op op, const Term& x) {
    const auto [attempt, succeeded] = exact::attempt_circular(op, x);
    const std::uint32_t result = out.declare(attempt.id());
    out.if_then((~succeeded).id(), [&] { out.write(result, x.apply(op).id()); });
    return {out, out.read(result)};
  }

  std::optional<Term> expansion(Op op, const Term& a, const Term& b) {
    switch (op) {
      case Op::fast_exp: return exact::exp(a);
      case Op::fast_log: return exact::log(a);
      case Op::fast_sin: return circular(Op::sin, a);
      case Op::fast_cos: return circular(Op::cos, a);
      case Op::sin:
      case Op::cos:
      case Op::tan: return circular(op, a);
      // Its routine counts on the rounding of products that the compiler may fuse here.
      case Op::pow: return {};
      default: return exact::elementary_function(op, a, b);
    }
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind != ir::Kind::compute) return copy(statement);
    const Term a(out, mapped(statement.operands.front()));
    const Term b(out, mapped(statement.operands.back()));
    const std::optional<Term> expanded = expansion(statement.op, a, b);
    return expanded ? define(statement, expanded->id()) : copy(statement);
  }
};

}  // namespace

ir::Function expand_functions(const ir::Function& function) {
  return FunctionExpander(function).run();
}

}  // namespace crosslane::passes
