#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class ArithmeticDefiner : public Rewriter {
 public:
  ArithmeticDefiner(const ir::Function& input, Math math) : Rewriter(input), math_(math) {}

 private:
  using Id = ir::Id;
  using Op = ir::Op;
  using Type = ir::Type;

  Id is_nan(Id value) { return out.binary(Op::not_equal, value, value); }
  Id negated(Id value) { return out.compute(Op::negate, out.type(value), {value}); }

  /// Never divides by 0, nor the least integer by -1.
  Id divide(Op op, Id a, Id b) {
    const Type type = out.type(a);
    const Id by_zero = out.with_constant(Op::equal, b, 0);
    const Id by_minus_one =
        ir::is_signed(type) ? out.with_constant(Op::equal, b, -1) : out.integer(Type::boolean, 0);
    const Id special = out.binary(Op::bit_or, by_zero, by_minus_one);
    Id result = out.binary(op, a, out.select(special, out.integer(type, 1), b));
    if (op == Op::remainder) return out.select(by_zero, a, result);
    result = out.select(by_minus_one, negated(a), result);
    return out.select(by_zero, out.integer(type, 0), result);
  }

  /// Converts only values that the target type holds.
  Id saturate(Id value, Type to) {
    const Type from = out.type(value);
    const Id low = out.real(from, static_cast<double>(ir::lowest(to)));
    // NaN fails the comparison and so becomes the lower limit, which is right for unsigned types.
    const Id raised = out.select(out.binary(Op::less, low, value), value, low);
    Id result = 0;
    if (ir::size_of(to) < ir::size_of(Type::i32)) {
      const Id high = out.real(from, static_cast<double>(ir::highest(to)));
      const Id lowered = out.select(out.binary(Op::less, raised, high), raised, high);
      result = out.convert(out.convert(lowered, Type::i32), to);
    } else {
      const Id beyond = out.real(from, static_cast<double>(ir::highest(to) + 1));
      const Id inside = out.binary(Op::less, raised, beyond);
      result = out.select(inside, out.convert(out.select(inside, raised, low), to),
                          out.integer(to, ir::highest(to)));
    }
    return ir::is_signed(to) ? out.select(is_nan(value), out.integer(to, 0), result) : result;
  }

  Id convert(Id value, Type to) {
    const Type from = out.type(value);
    if (to == Type::boolean) return out.binary(Op::not_equal, value, out.integer(from, 0));
    if (from == Type::boolean && ir::is_float(to))
      return out.select(value, out.real(to, 1), out.real(to, 0));
    if (from == Type::boolean) return out.select(value, out.integer(to, 1), out.integer(to, 0));
    return ir::is_float(from) && !ir::is_float(to) ? saturate(value, to) : out.convert(value, to);
  }

  Id float_extreme(Op op, Id a, Id b) {
    const Id wins = op == Op::min ? out.binary(Op::less, a, b) : out.binary(Op::less, b, a);
    return out.select(out.binary(Op::bit_or, wins, is_nan(a)), a, b);
  }

  /// Devices count bits in unsigned words of 32 or 64 bits.
  Id count_bits(Op op, Id value) {
    const Type type = out.type(value);
    const Type word = ir::size_of(type) == 8 ? Type::u64 : Type::u32;
    const Id bits = out.convert(out.convert(value, ir::unsigned_of_size(ir::size_of(type))), word);
    const int padding = op == Op::popcount ? 0 : ir::bits_of(word) - ir::bits_of(type);
    return out.convert(out.with_constant(Op::subtract, out.compute(op, word, {bits}), padding),
                       type);
  }

  Id multiply_high(Id a, Id b) {
    const Type type = out.type(a);
    if (ir::size_of(type) >= 4) return out.binary(Op::multiply_high, a, b);
    const Id product =
        out.binary(Op::multiply, out.convert(a, Type::u32), out.convert(b, Type::u32));
    return out.convert(out.with_constant(Op::shift_right, product, ir::bits_of(type)), type);
  }

  Id integer_operation(Op op, Type result, const std::vector<Id>& operands) {
    const Id a = operands.front();
    const Id b = operands.back();
    switch (op) {
      case Op::divide:
      case Op::remainder: return divide(op, a, b);
      case Op::shift_left:
      case Op::shift_right:
        return out.binary(op, a, out.with_constant(Op::bit_and, b, ir::bits_of(result) - 1));
      case Op::abs: return out.select(out.with_constant(Op::less, a, 0), negated(a), a);
      case Op::popcount:
      case Op::count_leading_zeros: return count_bits(op, a);
      case Op::multiply_high: return multiply_high(a, b);
      case Op::bit_cast:
        return out.compute(ir::is_float(result) ? op : Op::convert, result, operands);
      default: return out.compute(op, result, operands);
    }
  }

  Id float_operation(Op op, Type result, const std::vector<Id>& operands) {
    if (op == Op::min || op == Op::max) return float_extreme(op, operands[0], operands[1]);
    if (op == Op::bit_cast && ir::is_float(result)) return operands[0];
    if (result == Type::f64) op = ir::accurate_form(op);
    if (result == Type::f32 && math_ == Math::fast) op = ir::fast_form(op);
    return out.compute(op, result, operands);
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind != ir::Kind::compute) return copy(statement);
    const std::vector<Id> operands = header_of(statement).operands;
    const Type result = in.type(statement.results[0]);
    if (statement.op == Op::convert) return define(statement, convert(operands[0], result));
    define(statement, ir::is_float(out.type(operands[0]))
                          ? float_operation(statement.op, result, operands)
                          : integer_operation(statement.op, result, operands));
  }

  Math math_;
};

}  // namespace

ir::Function define_arithmetic(const ir::Function& function, Math math) {
  return ArithmeticDefiner(function, math).run();
}

}  // namespace crosslane::passes
