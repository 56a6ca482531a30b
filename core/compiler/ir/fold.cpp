#include "core/compiler/ir/fold.hpp"

#include "core/compiler/ir/evaluate.hpp"

#include <bit>

namespace crosslane::ir {
namespace {

using Folded = std::optional<Id>;

Int128 wrapping_product(Int128 a, Int128 b) {
  return Int128{
      static_cast<Bits>(a) *
      static_cast<Bits>(b)};  // NOLINT(bugprone-implicit-widening-of-multiplication-result)
}

Folded fold_constants(Builder& builder, const ValueInfo& value, std::size_t count) {
  const Function& function = builder.function();
  const Type operand_type = function.type(value.operands[0]);
  // Devices differ in their floating-point functions, and a constant must not hide that.
  if (is_float(operand_type) && is_float(value.type) && value.op != Op::convert) return {};
  std::array<Bits, 3> bits{};
  for (std::size_t i = 0; i < count; ++i) {
    const ValueInfo& operand = function.values[value.operands[i]];
    if (operand.origin != Origin::constant) return {};
    bits[i] = operand.payload;
  }
  return builder.leaf(Origin::constant, value.type,
                      evaluate(value.op, value.type, operand_type, bits));
}

Folded fold_conversion(Builder& builder, Type to, Id from) {
  const ValueInfo source = builder.function().values[from];
  if (source.origin != Origin::computed || !is_integer(source.type) || !source.facts.exact)
    return {};
  if (source.op == Op::convert) return builder.convert(source.operands[0], to);
  const Sum sum = split_constant(builder.function(), from);
  if (sum.base && sum.offset != 0 && is_integer(to) && size_of(to) > size_of(source.type)) {
    return builder.with_constant(Op::add, builder.convert(*sum.base, to), sum.offset);
  }
  return {};
}

/// Moves constant terms outward, so that neighbouring indices share their base.
Folded fold_sum(Builder& builder, Op op, Id a, Id b) {
  const Sum left = split_constant(builder.function(), a);
  const Sum right = split_constant(builder.function(), b);
  const Int128 offset = op == Op::add ? left.offset + right.offset : left.offset - right.offset;
  if (!left.base) return {};
  if (!right.base) {
    if (right.offset == 0) return a;
    if (op == Op::add && left.offset == 0) return {};
    return builder.with_constant(Op::add, *left.base, offset);
  }
  if (op == Op::subtract && left.base == right.base)
    return builder.integer(builder.type(a), offset);
  if (left.offset == 0 && right.offset == 0) return {};
  return builder.with_constant(Op::add, builder.binary(op, *left.base, *right.base), offset);
}

Folded fold_scaling(Builder& builder, Id a, Int128 factor) {
  if (factor == 1) return a;
  const Sum sum = split_constant(builder.function(), a);
  if (sum.base && sum.offset != 0) {
    const Id scaled = builder.with_constant(Op::multiply, *sum.base, factor);
    return builder.with_constant(Op::add, scaled, wrapping_product(sum.offset, factor));
  }
  const ValueInfo inner = builder.function().values[a];
  if (inner.origin != Origin::computed || inner.op != Op::multiply) return {};
  const auto inner_factor = builder.function().integer_constant(inner.operands[1]);
  if (!inner_factor) return {};
  return builder.with_constant(Op::multiply, inner.operands[0],
                               wrapping_product(*inner_factor, factor));
}

Folded fold_with_constant(Builder& builder, Op op, Id a, Int128 number) {
  const Type type = builder.type(a);
  const Facts facts = builder.function().facts(a);
  const auto bits = static_cast<Bits>(number);
  const auto places = static_cast<int>(number & (bits_of(type) - 1));
  const bool divides_by_shift = facts.min >= 0 && number > 0 && std::has_single_bit(bits);
  const bool all_ones = bits == normalize(type, ~Bits{0});
  switch (op) {
    case Op::multiply: return fold_scaling(builder, a, number);
    case Op::shift_left: return builder.with_constant(Op::multiply, a, Int128{1} << places);
    case Op::shift_right: return places == 0 ? Folded(a) : std::nullopt;
    case Op::divide:
      if (!divides_by_shift) return {};
      return builder.with_constant(Op::shift_right, a, std::countr_zero(bits));
    case Op::remainder:
      if (facts.min >= 0 && facts.max < number) return a;
      return divides_by_shift ? Folded(builder.with_constant(Op::bit_and, a, number - 1))
                              : std::nullopt;
    case Op::bit_and: {
      const bool keeps_all = std::has_single_bit(bits + 1) && facts.min >= 0 && facts.max <= number;
      return keeps_all || all_ones ? Folded(a) : std::nullopt;
    }
    case Op::bit_or:
      if (all_ones) return builder.integer(type, number);
      [[fallthrough]];
    case Op::bit_xor: return number == 0 ? Folded(a) : std::nullopt;
    default: return {};
  }
}

Folded fold_integers(Builder& builder, Op op, Id a, Id b) {
  const Function& function = builder.function();
  if (has(op, OpRow::commutative) && function.integer_constant(a)) return builder.binary(op, b, a);
  if (op == Op::add || op == Op::subtract) return fold_sum(builder, op, a, b);
  if (op == Op::min || op == Op::max) {
    if (function.facts(a).max <= function.facts(b).min) return op == Op::min ? a : b;
    if (function.facts(b).max <= function.facts(a).min) return op == Op::min ? b : a;
  }
  const auto number = function.integer_constant(b);
  return number ? fold_with_constant(builder, op, a, *number) : std::nullopt;
}

}  // namespace

std::optional<Id> fold(Builder& builder, const ValueInfo& value, std::size_t operand_count) {
  if (const Folded constant = fold_constants(builder, value, operand_count)) return constant;
  if (!is_float(value.type) && value.facts.min == value.facts.max) {
    return builder.integer(value.type, value.facts.min);
  }
  const auto [a, b, c] = value.operands;
  if (value.op == Op::select) {
    if (const auto truth = builder.function().integer_constant(a)) return *truth != 0 ? b : c;
    // What a short circuit leaves.
    if (a == c || a == b)
      return builder.binary(a == c ? Op::bit_and : Op::bit_or, a, a == c ? b : c);
    return b == c ? Folded(b) : std::nullopt;
  }
  if (value.op == Op::convert) return fold_conversion(builder, value.type, a);
  if (operand_count != 2 || is_float(builder.type(a))) return {};
  return fold_integers(builder, value.op, a, b);
}

}  // namespace crosslane::ir
