#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/passes/exact/routines.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class ExactRewriter : public Rewriter {
 public:
  // Literal, so that an interpreter still sees the user's statements as they were written.
  explicit ExactRewriter(const ir::Function& input)
      : Rewriter(input, input, ir::Builder::Mode::literal) {}

 private:
  using Op = ir::Op;
  using Term = exact::Term;

  /// Rounding to 16 bits gives the same NaN everywhere.
  static bool has_own_nans(ir::Type type) { return ir::is_float(type) && !ir::is_half(type); }

  /// Devices make different NaNs. Chosen among integers, where no compiler takes one for another.
  static Term canonical_bits(const Term& x) {
    const Term bits = x.bits();
    const auto quiet = x.by_width<std::uint64_t>(0x7fc0'0000, 0x7ff8'0000'0000'0000);
    return choose(is_nan(x), bits.like(quiet), bits);
  }

  /// Nothing for an operation that is the same on all devices as it stands.
  static std::optional<Term> replacement(Op op, const Term& a, const Term& b) {
    if (op == Op::fast_divide) return a / b;
    if (op == Op::fast_sqrt) return a.apply(Op::sqrt);
    if (ir::accurate_form(op) == Op::rsqrt) return a.like(1) / a.apply(Op::sqrt);
    return exact::elementary_function(ir::accurate_form(op), a, b);
  }

  void rewrite_computation(const ir::Statement& statement) {
    const Term a(out, mapped(statement.operands.front()));
    const Term b(out, mapped(statement.operands.back()));
    const ir::Type result = in.type(statement.results[0]);
    if (statement.op == Op::bit_cast && has_own_nans(a.type()) && !ir::is_float(result)) {
      return define(statement, out.convert(canonical_bits(a).id(), result));
    }
    const std::optional<Term> replaced = replacement(statement.op, a, b);
    return replaced ? define(statement, replaced->id()) : copy(statement);
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind == ir::Kind::compute) return rewrite_computation(statement);
    if (!statement.is_access() || statement.kind == ir::Kind::load ||
        !has_own_nans(in.accessed_type(statement))) {
      return copy(statement);
    }
    if (statement.kind == ir::Kind::atomic) {
      throw ir::KernelError(statement.where,
                            "exact math has no floating-point atomics, whose order varies; use a "
                            "reduction, or atomics on integers");
    }
    ir::Statement store = header_of(statement);
    for (ir::Id& value : std::span(store.operands).subspan(store.address_length()))
      value = canonical_bits({out, value}).as_real().id();
    emit(statement, std::move(store));
  }
};

}  // namespace

ir::Function make_exact(const ir::Function& function) { return ExactRewriter(function).run(); }

}  // namespace crosslane::passes
