#include "core/compiler/ir/evaluate.hpp"

#include <crosslane/error.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace crosslane::ir {
namespace {

__extension__ using Uint128 = unsigned __int128;

template <class T>
bool compare(Op op, T a, T b) {
  switch (op) {
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    case Op::less: return a < b;
    default: return a <= b;
  }
}

Int128 integer_result(Op op, Type type, Int128 a, Int128 b) {
  const int width = bits_of(type);
  const auto places = static_cast<int>(b & (width - 1));
  const Bits own_bits = normalize(unsigned_of_size(size_of(type)), static_cast<Bits>(a));
  const Uint128 product = static_cast<Uint128>(a) * static_cast<Uint128>(b);
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return static_cast<Bits>(product);
    case Op::multiply_high: return static_cast<Bits>(product >> width);
    case Op::divide: return b == 0 ? 0 : a / b;
    case Op::remainder: return b == 0 ? a : a % b;
    case Op::negate: return -a;
    case Op::abs: return a < 0 ? -a : a;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::bit_not: return ~a;
    case Op::shift_left: return own_bits << places;
    case Op::shift_right: return a >> places;
    case Op::popcount: return std::popcount(own_bits);
    case Op::count_leading_zeros: return width - static_cast<int>(std::bit_width(own_bits));
    default: throw InternalError("a floating-point operation on integers");
  }
}

/// `std::lgamma` writes a global, on which threads would race.
template <class T>
T log_gamma(T x) {
  int sign = 0;
  return static_cast<T>(::lgamma_r(x, &sign));
}

template <class T>
T float_result(Op op, T a, T b, T c) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide:
    case Op::fast_divide: return a / b;
    case Op::remainder: return std::fmod(a, b);
    case Op::negate: return -a;
    case Op::abs: return std::abs(a);
    case Op::min: return a < b || std::isnan(a) ? a : b;
    case Op::max: return a > b || std::isnan(a) ? a : b;
    case Op::fma: return std::fma(a, b, c);
    case Op::sqrt:
    case Op::fast_sqrt: return std::sqrt(a);
    case Op::rsqrt:
    case Op::rsqrt_estimate:
    case Op::fast_rsqrt: return 1 / std::sqrt(a);
    case Op::floor: return std::floor(a);
    case Op::ceil: return std::ceil(a);
    case Op::trunc: return std::trunc(a);
    case Op::round_even: return std::nearbyint(a);
    case Op::exp:
    case Op::fast_exp: return std::exp(a);
    case Op::exp2: return std::exp2(a);
    case Op::log:
    case Op::fast_log: return std::log(a);
    case Op::log2: return std::log2(a);
    case Op::sin:
    case Op::fast_sin: return std::sin(a);
    case Op::cos:
    case Op::fast_cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::atan2: return std::atan2(a, b);
    case Op::tanh: return std::tanh(a);
    case Op::pow: return std::pow(a, b);
    case Op::expm1: return std::expm1(a);
    case Op::log1p: return std::log1p(a);
    case Op::log10: return std::log10(a);
    case Op::sinh: return std::sinh(a);
    case Op::cosh: return std::cosh(a);
    case Op::cbrt: return std::cbrt(a);
    case Op::erf: return std::erf(a);
    case Op::erfc: return std::erfc(a);
    case Op::lgamma: return log_gamma(a);
    case Op::hypot: return std::hypot(a, b);
    default: throw InternalError("an integer operation on floating-point values");
  }
}

float single(Bits bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

Bits converted(Type to, Type from, Bits bits) {
  if (!is_float(from)) {
    const Int128 number = integer_value(from, bits);
    if (to == Type::boolean) return number != 0 ? 1 : 0;
    // Straight to float: going through double would round twice.
    if (to == Type::f64) return std::bit_cast<Bits>(static_cast<double>(number));
    return is_float(to) ? float_bits(to, static_cast<float>(number)) : normalize(to, bits);
  }
  const double number = float_value(from, bits);
  if (to == Type::boolean) return number != 0 ? 1 : 0;
  if (is_float(to)) return float_bits(to, number);
  if (std::isnan(number)) return 0;
  const auto whole = static_cast<Int128>(std::clamp(number, -0x1p100, 0x1p100));
  return static_cast<Bits>(std::clamp(whole, lowest(to), highest(to)));
}

}  // namespace

Bits float_bits(Type type, double number) {
  if (type == Type::f16) return half(number).bits();
  if (type == Type::bf16) return bfloat16(number).bits();
  if (type == Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  return std::bit_cast<Bits>(number);
}

double float_value(Type type, Bits bits) {
  if (type == Type::f16) return half::from_bits(static_cast<std::uint16_t>(bits));
  if (type == Type::bf16) return bfloat16::from_bits(static_cast<std::uint16_t>(bits));
  return type == Type::f32 ? single(bits) : std::bit_cast<double>(bits);
}

Bits evaluate(Op op, Type result, Type operand, const std::array<Bits, 3>& operands) {
  const auto [a, b, c] = operands;
  if (op == Op::select) return a != 0 ? b : c;
  if (op == Op::convert) return converted(result, operand, a);
  if (op == Op::bit_cast) return normalize(result, a);
  if (op == Op::pack_half) return converted(Type::f16, Type::f32, a);
  if (op == Op::unpack_half) return converted(Type::f32, Type::f16, a);
  if (!is_float(operand)) {
    const Int128 left = integer_value(operand, a);
    const Int128 right = integer_value(operand, b);
    if (is_comparison(op)) return compare(op, left, right) ? 1 : 0;
    return normalize(result, static_cast<Bits>(integer_result(op, operand, left, right)));
  }
  const double left = float_value(operand, a);
  const double right = float_value(operand, b);
  if (is_comparison(op)) return compare(op, left, right) ? 1 : 0;
  if (is_half(operand)) throw InternalError("arithmetic on 16-bit floats");
  if (operand == Type::f32) {
    return std::bit_cast<std::uint32_t>(float_result(op, single(a), single(b), single(c)));
  }
  return std::bit_cast<Bits>(float_result(op, left, right, float_value(operand, c)));
}

Bits evaluate_atomic(AtomicOp op, Type type, Bits old, Bits first, Bits second) {
  if (const std::optional<Op> combine = atomic_table[op].combine)
    return evaluate(*combine, type, type, {old, first, 0});
  if (op == AtomicOp::compare_exchange) return old == first ? second : old;
  return op == AtomicOp::load ? old : first;
}

}  // namespace crosslane::ir
