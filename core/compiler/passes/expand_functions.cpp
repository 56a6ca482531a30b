#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/passes/exact/doublings.hpp"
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
  Term or_library(const exact::Attempt& attempt, const ir::Statement& statement) {
    const std::uint32_t result = out.declare(attempt.result.id());
    out.if_then((~attempt.succeeded).id(), [&] {
      out.write(result, out.compute(ir::accurate_form(statement.op), attempt.result.type(),
                                    header_of(statement).operands));
    });
    return {out, out.read(result)};
  }

  /// While the quotient has digits to spare, one `fma` leaves the remainder unrounded.
  static exact::Attempt attempt_fmod(const Term& x, const Term& y) {
    const Term size = magnitude(x);
    const Term period = magnitude(y);
    const Term quotient = size / period;
    const Term rest = (-nearest_whole(quotient)).fma(period, size);
    const Term raised = rest + period;
    const Term remainder = magnitude(choose(rest < 0, raised, rest));
    const Term is_modest = quotient < std::ldexp(1, x.fraction_bits() - 1);
    return {negated_if(has_sign_bit(x), remainder), is_modest & (period < exact::infinity)};
  }

  Term power(const Term& x, const Term& y) {
    constexpr int most_factors = 8;
    const ir::ValueInfo given = out.function().values[y.id()];
    const double exponent =
        given.origin == ir::Origin::constant ? ir::float_value(given.type, given.payload) : 0;
    if (exponent == -1) return x.like(1) / x;
    if (exponent < 1 || exponent > most_factors || exponent != std::trunc(exponent))
      return exact::fusable_pow(x, y);
    Term product = x;
    for (int factors = 1; factors < exponent; ++factors) product = product * x;
    return product;
  }

  Term expanded(const ir::Statement& statement) {
    const Op op = ir::accurate_form(statement.op);
    const Term a(out, mapped(statement.operands.front()));
    const Term b(out, mapped(statement.operands.back()));
    switch (op) {
      case Op::sin:
      case Op::cos:
      case Op::tan: return or_library(exact::attempt_circular(op, a), statement);
      case Op::remainder: return or_library(attempt_fmod(a, b), statement);
      case Op::pow: return power(a, b);
      default: return *exact::elementary_function(op, a, b);
    }
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind != ir::Kind::compute) return copy(statement);
    const bool is_fmod =
        statement.op == Op::remainder && ir::is_float(in.type(statement.results[0]));
    if (!is_fmod && !ir::has(ir::accurate_form(statement.op), ir::OpRow::elementary))
      return copy(statement);
    define(statement, expanded(statement).id());
  }
};

}  // namespace

ir::Function expand_functions(const ir::Function& function) {
  return FunctionExpander(function).run();
}

}  // namespace crosslane::passes
