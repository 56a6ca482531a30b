#include "core/compiler/ir/facts.hpp"

#include <algorithm>
#include <bit>

namespace crosslane::ir {
namespace {

/// The result of arithmetic that wraps around where [min, max] leaves the type.
Facts wrapped(Type type, Int128 min, Int128 max, int zero_bits) {
  Facts facts{min, max, std::min(zero_bits, 64), true};
  if (facts.fits(type)) return facts;
  return {lowest(type), highest(type), facts.zero_bits, false};
}

Facts product_facts(Type type, const Facts& a, const Facts& b) {
  const int zero_bits = a.zero_bits + b.zero_bits;
  // Only two large u64 factors could overflow 128 bits.
  if (!a.fits(Type::i64) && !b.fits(Type::i64)) return wrapped(type, -1, 0, zero_bits);
  const auto [min, max] = std::minmax({a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max});
  return wrapped(type, min, max, zero_bits);
}

Facts truth_facts(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

Facts and_facts(Type type, const Facts& a, const Facts& b) {
  Facts facts = Facts::any(type);
  facts.zero_bits = std::max(a.zero_bits, b.zero_bits);
  for (const Facts* operand : {&a, &b}) {
    if (operand->min < 0) continue;
    facts.min = 0;
    facts.max = std::min(facts.max, operand->max);
  }
  return facts;
}

Facts or_facts(Type type, const Facts& a, const Facts& b) {
  const int zero_bits = std::min(a.zero_bits, b.zero_bits);
  if (a.min < 0 || b.min < 0) return {lowest(type), highest(type), zero_bits};
  const auto width = std::bit_width(static_cast<std::uint64_t>(std::max(a.max, b.max)));
  return {0, (Int128{1} << width) - 1, zero_bits};
}

Facts right_shift_facts(Type type, const Facts& a, const Facts& count) {
  if (count.min != count.max) return {std::min<Int128>(a.min, 0), std::max<Int128>(a.max, 0)};
  const int places = static_cast<int>(count.min & (bits_of(type) - 1));
  return {a.min >> places, a.max >> places, std::max(a.zero_bits - places, 0)};
}

Facts division_facts(Op op, Type type, const Facts& a, const Facts& b) {
  if (a.min < 0 || b.min < 0) return Facts::any(type);
  if (b.min == 0) return {0, a.max};
  if (op == Op::divide) return {a.min / b.max, a.max / b.min};
  return {0, std::min(a.max, b.max - 1)};
}

Facts binary_facts(Op op, Type type, const Facts& a, const Facts& b) {
  const int zero_bits = std::min(a.zero_bits, b.zero_bits);
  switch (op) {
    case Op::add: return wrapped(type, a.min + b.min, a.max + b.max, zero_bits);
    case Op::subtract: return wrapped(type, a.min - b.max, a.max - b.min, zero_bits);
    case Op::multiply: return product_facts(type, a, b);
    case Op::divide:
    case Op::remainder: return division_facts(op, type, a, b);
    case Op::min: return {std::min(a.min, b.min), std::min(a.max, b.max), zero_bits};
    case Op::max: return {std::max(a.min, b.min), std::max(a.max, b.max), zero_bits};
    case Op::bit_and: return and_facts(type, a, b);
    case Op::bit_or:
    case Op::bit_xor: return or_facts(type, a, b);
    case Op::shift_right: return right_shift_facts(type, a, b);
    case Op::less: return truth_facts(a.max < b.min, a.min >= b.max);
    case Op::less_equal: return truth_facts(a.max <= b.min, a.min > b.max);
    case Op::equal: return truth_facts(false, a.max < b.min || b.max < a.min);
    case Op::not_equal: return truth_facts(a.max < b.min || b.max < a.min, false);
    default: return Facts::any(type);
  }
}

}  // namespace

Facts Facts::any(Type type) {
  return is_float(type) ? Facts{} : Facts{lowest(type), highest(type)};
}

Facts Facts::of_constant(Int128 number) {
  return {number, number, std::countr_zero(static_cast<std::uint64_t>(number)), true};
}

Facts derive_facts(Op op, Type result, std::span<const Facts> operands) {
  const Facts& a = operands[0];
  switch (op) {
    case Op::select: {
      const Facts& yes = operands[1];
      const Facts& no = operands[2];
      return {std::min(yes.min, no.min), std::max(yes.max, no.max),
              std::min(yes.zero_bits, no.zero_bits)};
    }
    case Op::convert:
      return result == Type::boolean ? Facts::any(result)
                                     : wrapped(result, a.min, a.max, a.zero_bits);
    case Op::negate: return wrapped(result, -a.max, -a.min, a.zero_bits);
    case Op::popcount:
    case Op::count_leading_zeros: return {0, bits_of(result)};
    default:
      return operands.size() == 2 ? binary_facts(op, result, a, operands[1]) : Facts::any(result);
  }
}

Facts counter_facts(Type type, const Facts& begin, const Facts& end, const Facts& step) {
  const int zero_bits = std::min(begin.zero_bits, step.zero_bits);
  const bool counts_down = step.max < 0 && step.min == step.max;
  if (counts_down) return wrapped(type, std::min(end.min + 1, begin.max), begin.max, zero_bits);
  return wrapped(type, begin.min, std::max(end.max - 1, begin.min), zero_bits);
}

}  // namespace crosslane::ir
