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

  void rewrite(const ir::Statement& statement) override {
    const Op op = ir::accurate_form(statement.op);
    // The routine for `pow` counts on the rounding of products that the compiler may fuse here.
    if (statement.kind != ir::Kind::compute || !ir::has(op, ir::OpRow::elementary) || op == Op::pow)
      return copy(statement);
    const Term a(out, mapped(statement.operands.front()));
    const Term b(out, mapped(statement.operands.back()));
    const bool is_circular = op == Op::sin || op == Op::cos || op == Op::tan;
    define(statement, (is_circular ? circular(op, a) : *exact::elementary_function(op, a, b)).id());
  }
};

}  // namespace

ir::Function expand_functions(const ir::Function& function) {
  return FunctionExpander(function).run();
}

}  // namespace crosslane::passes
