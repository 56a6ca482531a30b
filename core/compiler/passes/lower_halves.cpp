#include "core/compiler/passes/exact/term.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

ir::Signature without_halves(ir::Signature signature) {
  for (ir::ScalarArgument& scalar : signature.scalars) {
    if (ir::is_half(scalar.type)) scalar = {.type = ir::Type::u16};
  }
  return signature;
}

/// No step makes or takes a denormal `float`, and none can be fused with the kernel's arithmetic.
class HalfLowerer : public Rewriter {
 public:
  HalfLowerer(const ir::Function& input, bool converts_half)
      : Rewriter(input, without_halves(input), ir::Builder::Mode::literal),
        converts_half_(converts_half) {}

 private:
  using Op = ir::Op;
  using Term = exact::Term;
  using Type = ir::Type;

  /// What a `float`'s exponent has more than a half's, in its place.
  static constexpr int bias_difference = (127 - 15) << 23;
  static constexpr int half_infinity = 0x7c00;

  static Type held_as(Type type) { return ir::is_half(type) ? Type::u16 : type; }

  /// Signed, since CPUs compare those faster.
  static Term magnitude_bits(const Term& x) { return (x.bits() & 0x7fff'ffff).to(Type::i32); }

  static Term unpacked_half(const Term& packed) {
    const Term bits = packed.to(Type::i32);
    const Term magnitude = bits & 0x7fff;
    const Term normal = (magnitude << 13) + bias_difference;
    const Term large = choose(magnitude < half_infinity, normal, normal + bias_difference);
    const Term denormal = (magnitude.to(Type::f32) * 0x1p-24).bits().to(Type::i32);
    return (choose(magnitude < 0x400, denormal, large) | (bits & 0x8000) << 16).as_real();
  }

  static Term packed_half(const Term& x) {
    constexpr int least_normal = bias_difference + (1 << 23);
    const Term magnitude = magnitude_bits(x);
    const Term normal = (magnitude + (0xfff - bias_difference) + (magnitude >> 13 & 1)) >> 13;
    // The last place of a float from 0.5 on is that of a denormal half, so the sum rounds.
    const Term tiny = magnitude.apply(Op::min, magnitude.like(least_normal)).as_real();
    const Term denormal = (tiny + 0.5).bits().to(Type::i32) & 0x7ff;
    const Term finite = choose(magnitude < least_normal, denormal,
                               normal.apply(Op::min, normal.like(half_infinity)));
    return unless_nan(x, finite.to(Type::u32) | (x.bits() >> 16 & 0x8000));
  }

  static Term packed_bfloat16(const Term& x) {
    const Term bits = x.bits();
    return unless_nan(x, (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }

  static Term unless_nan(const Term& x, const Term& bits) {
    return choose(magnitude_bits(x) < 0x7f80'0001, bits, 0x7fff).to(Type::u16);
  }

  /// Toward zero, with the last bit set if any were lost, so that rounding again is rounding once.
  static Term rounded_to_odd(const Term& x) {
    const Term nearest = x.to(Type::f32);
    const Term back = nearest.to(Type::f64);
    const Term bits = nearest.bits();
    const Term below = choose(exact::magnitude(back) > exact::magnitude(x), bits - 1, bits);
    return choose(back.equals(x), bits, below | 1).as_real();
  }

  Term widened(const Term& bits, Type from) {
    if (from == Type::bf16) return (bits.to(Type::u32) << 16).as_real();
    if (!converts_half_) return unpacked_half(bits);
    return {out, out.compute(Op::unpack_half, Type::f32, {bits.id()})};
  }

  Term narrowed(const Term& x, Type to) {
    const Term single = x.type() == Type::f64 ? rounded_to_odd(x) : x.to(Type::f32);
    if (to == Type::bf16) return packed_bfloat16(single);
    if (!converts_half_) return packed_half(single);
    return {out, out.compute(Op::pack_half, Type::u16, {single.id()})};
  }

  ir::Id converted(Term x, Type from, Type to) {
    if (ir::is_half(from)) x = widened(x, from);
    return (ir::is_half(to) ? narrowed(x, to) : x.to(to)).id();
  }

  ir::Id rewrite_leaf(const ir::ValueInfo& leaf) override {
    ir::ValueInfo held = leaf;
    held.type = held_as(leaf.type);
    return Rewriter::rewrite_leaf(held);
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.results.empty() || statement.is_loop()) return copy(statement);
    const Type result = in.type(statement.results[0]);
    if (statement.kind != ir::Kind::compute) {
      out.append(header_of(statement), held_as(result), statement.results.size());
      for (std::size_t i = 0; i < statement.results.size(); ++i)
        mapping.values[statement.results[i]] = out.last_results()[i];
    } else if (statement.op == Op::convert) {
      define(statement,
             converted({out, operand(statement, 0)}, in.type(statement.operands[0]), result));
    } else {
      define(statement, out.compute(statement.op, held_as(result), header_of(statement).operands));
    }
  }

  bool converts_half_;
};

}  // namespace

ir::Function lower_halves(ir::Function function, bool converts_half) {
  if (std::ranges::none_of(function.values, ir::is_half, &ir::ValueInfo::type)) return function;
  return HalfLowerer(function, converts_half).run();
}

}  // namespace crosslane::passes
