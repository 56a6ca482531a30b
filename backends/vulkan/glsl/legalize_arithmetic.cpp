#include "backends/vulkan/glsl/passes.hpp"
#include "backends/vulkan/glsl/soft_float.hpp"
#include "core/compiler/passes/exact/routines.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::vulkan {
namespace {

class ArithmeticLegalizer : public passes::Rewriter {
 public:
  ArithmeticLegalizer(const ir::Function& input, Driver driver, const Fmas& fmas, Math math)
      : Rewriter(input), driver_(driver), fmas_(fmas), is_exact_(math == Math::exact) {}

 private:
  using Term = soft::Term;

  /// Mesa's own routines lose the sign of -0, and leave large doubles their fractions.
  static Term whole_double(ir::Op op, const Term& x) {
    constexpr double all_whole = 0x1p52;
    const Term size = passes::exact::magnitude(x);
    const Term nearest = choose(size < all_whole, (size + all_whole) - all_whole, size);
    const Term below = choose(nearest > size, nearest - 1, nearest);
    const Term above = choose(nearest < size, nearest + 1, nearest);
    Term whole = op == ir::Op::trunc ? below : nearest;
    if (op == ir::Op::floor) whole = choose(x < 0, above, below);
    if (op == ir::Op::ceil) whole = choose(x < 0, below, above);
    const Term sign = x.bits() & x.sign_mask();
    return (whole.bits() | sign).as_real();
  }

  /// RADV takes a long integer to `float` by way of `double`, and so rounds twice. Here the digits
  /// that a `double` lacks leave only a trace in its last one.
  static Term single_of_long(const Term& x) {
    constexpr std::uint64_t lost = 0x7ff;
    constexpr std::uint64_t all_held = std::uint64_t{1} << 53;
    const Term bits = x.to(ir::Type::u64);
    const Term shortened = (bits | ((bits & lost) + lost)) & ~lost;
    const Term is_held = ir::is_signed(x.type()) ? bits + all_held < 2 * all_held : bits < all_held;
    return choose(is_held, bits, shortened).to(x.type()).to(ir::Type::f32);
  }

  std::optional<Term> replacement(const ir::Statement& statement) {
    const auto term = [&](std::size_t index) {
      return Term(out, operand(statement, std::min(index, statement.operands.size() - 1)));
    };
    const Term a = term(0);
    const Term b = term(1);
    switch (statement.op) {
      case ir::Op::remainder: return soft::fmod(out, a, b);
      case ir::Op::fma:
        if (!is_exact_ && fmas_[a.by_width(0, 1)] != Fma::rounds_twice) return {};
        return soft::fma(a, b, term(2));
      case ir::Op::divide: return is_exact_ ? soft::divide(a, b) : std::optional<Term>();
      case ir::Op::sqrt: return is_exact_ ? soft::sqrt(a) : std::optional<Term>();
      case ir::Op::floor:
      case ir::Op::ceil:
      case ir::Op::trunc:
      case ir::Op::round_even:
        if (driver_ == Driver::nvidia || a.width() == 32) return {};
        return whole_double(statement.op, a);
      case ir::Op::convert:
        if (driver_ != Driver::other || ir::is_float(a.type()) || a.width() != 64 ||
            in.type(statement.results[0]) != ir::Type::f32) {
          return {};
        }
        return single_of_long(a);
      default: return passes::exact::elementary_function(statement.op, a, b);
    }
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind != ir::Kind::compute || !ir::is_float(in.type(statement.results[0])))
      return copy(statement);
    const std::optional<Term> replaced = replacement(statement);
    return replaced ? define(statement, replaced->id()) : copy(statement);
  }

  Driver driver_;
  Fmas fmas_;
  bool is_exact_;
};

}  // namespace

ir::Function legalize_arithmetic(const ir::Function& function, Driver driver, const Fmas& fmas,
                                 Math math) {
  return ArithmeticLegalizer(function, driver, fmas, math).run();
}

}  // namespace crosslane::vulkan
