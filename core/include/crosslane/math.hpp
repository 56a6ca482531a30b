#pragma once

#include <crosslane/plain_math.hpp>
#include <crosslane/value.hpp>

namespace crosslane {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CROSSLANE_DETAIL_UNARY(name, op, Allowed)                            \
  template <TracedScalar X, Allowed T = detail::TypeOf<X>>                   \
  Value<T> name(const X& x, Location where = Location::current()) {          \
    return detail::compute<T>(detail::Op::op, detail::Operand<T>(x, where)); \
  }

#define CROSSLANE_DETAIL_BINARY(name, op, Allowed)                                 \
  template <class A, class B, Allowed T = detail::Common<A, B>>                    \
    requires Traced<A> || Traced<B>                                                \
  Value<T> name(const A& a, const B& b, Location where = Location::current()) {    \
    const detail::Operand<T> left(a, where);                                       \
    return detail::compute<T>(detail::Op::op, left, detail::Operand<T>(b, where)); \
  }
// NOLINTEND(bugprone-macro-parentheses)

CROSSLANE_DETAIL_UNARY(abs, abs, Number)
/// The smaller of two; NaN if either is.
CROSSLANE_DETAIL_BINARY(min, min, Number)
/// The larger of two; NaN if either is.
CROSSLANE_DETAIL_BINARY(max, max, Number)

CROSSLANE_DETAIL_UNARY(popcount, popcount, Integer)
/// Leading zero bits; the type's width for 0.
CROSSLANE_DETAIL_UNARY(countl_zero, count_leading_zeros, Integer)
/// The upper half of the double-width product.
CROSSLANE_DETAIL_BINARY(multiply_high, multiply_high, Integer)

CROSSLANE_DETAIL_UNARY(sqrt, sqrt, Real)
CROSSLANE_DETAIL_UNARY(rsqrt, rsqrt, Real)
CROSSLANE_DETAIL_UNARY(floor, floor, Real)
CROSSLANE_DETAIL_UNARY(ceil, ceil, Real)
CROSSLANE_DETAIL_UNARY(trunc, trunc, Real)
/// The nearest whole number; a tie goes to the even one.
CROSSLANE_DETAIL_UNARY(rint, round_even, Real)
CROSSLANE_DETAIL_UNARY(exp, exp, Real)
CROSSLANE_DETAIL_UNARY(exp2, exp2, Real)
CROSSLANE_DETAIL_UNARY(log, log, Real)
CROSSLANE_DETAIL_UNARY(log2, log2, Real)
CROSSLANE_DETAIL_UNARY(sin, sin, Real)
CROSSLANE_DETAIL_UNARY(cos, cos, Real)
CROSSLANE_DETAIL_UNARY(tan, tan, Real)
CROSSLANE_DETAIL_UNARY(asin, asin, Real)
CROSSLANE_DETAIL_UNARY(acos, acos, Real)
CROSSLANE_DETAIL_UNARY(atan, atan, Real)
CROSSLANE_DETAIL_UNARY(tanh, tanh, Real)
CROSSLANE_DETAIL_UNARY(expm1, expm1, Real)
CROSSLANE_DETAIL_UNARY(log1p, log1p, Real)
CROSSLANE_DETAIL_UNARY(log10, log10, Real)
CROSSLANE_DETAIL_UNARY(sinh, sinh, Real)
CROSSLANE_DETAIL_UNARY(cosh, cosh, Real)
CROSSLANE_DETAIL_UNARY(cbrt, cbrt, Real)
CROSSLANE_DETAIL_UNARY(erf, erf, Real)
CROSSLANE_DETAIL_UNARY(erfc, erfc, Real)
CROSSLANE_DETAIL_UNARY(lgamma, lgamma, Real)
CROSSLANE_DETAIL_BINARY(hypot, hypot, Real)
CROSSLANE_DETAIL_BINARY(atan2, atan2, Real)
CROSSLANE_DETAIL_BINARY(pow, pow, Real)
CROSSLANE_DETAIL_BINARY(fmod, remainder, Real)

/// Approximations for `float`, good for finite, normal arguments and results; `double` gets the
/// accurate function. The language reference gives their errors.
namespace fast {
CROSSLANE_DETAIL_BINARY(divide, fast_divide, Real)
CROSSLANE_DETAIL_UNARY(sqrt, fast_sqrt, Real)
CROSSLANE_DETAIL_UNARY(rsqrt, fast_rsqrt, Real)
/// Good to 11 bits, for a kernel that refines it in its own way.
CROSSLANE_DETAIL_UNARY(rsqrt_estimate, rsqrt_estimate, Real)
CROSSLANE_DETAIL_UNARY(exp, fast_exp, Real)
CROSSLANE_DETAIL_UNARY(log, fast_log, Real)
CROSSLANE_DETAIL_UNARY(sin, fast_sin, Real)
CROSSLANE_DETAIL_UNARY(cos, fast_cos, Real)
}  // namespace fast

#undef CROSSLANE_DETAIL_UNARY
#undef CROSSLANE_DETAIL_BINARY

/// `a * b + c`, rounded once.
template <
    class A, class B, class C,
    Real T = std::conditional_t<Traced<A> || Traced<B>, detail::Common<A, B>, detail::TypeOf<C>>>
  requires Traced<A> || Traced<B> || Traced<C>
Value<T> fma(const A& a, const B& b, const C& c, Location where = Location::current()) {
  const detail::Operand<T> left(a, where);
  const detail::Operand<T> right(b, where);
  return detail::compute<T>(detail::Op::fma, left, right, detail::Operand<T>(c, where));
}

template <detail::TracedReal X>
Value<bool> isnan(const X& x, Location where = Location::current()) {
  const detail::Operand<detail::TypeOf<X>> operand(x, where);
  return detail::compute<bool>(detail::Op::not_equal, operand, operand);
}

template <detail::TracedReal X>
Value<bool> isfinite(const X& x, Location where = Location::current()) {
  const builder::CalledFrom call(where);
  return abs(x) < std::numeric_limits<detail::TypeOf<X>>::infinity();
}

template <detail::TracedReal X>
Value<bool> isinf(const X& x, Location where = Location::current()) {
  const builder::CalledFrom call(where);
  return abs(x) == std::numeric_limits<detail::TypeOf<X>>::infinity();
}

/// The smaller of two, where a NaN is ignored.
template <class A, class B, Real T = detail::Common<A, B>>
  requires Traced<A> || Traced<B>
Value<T> fmin(const A& a, const B& b, Location where = Location::current()) {
  const builder::CalledFrom call(where);
  const Value<T> left = a;
  const Value<T> right = b;
  return select((left < right) | isnan(right), left, right);
}

/// The larger of two, where a NaN is ignored.
template <class A, class B, Real T = detail::Common<A, B>>
  requires Traced<A> || Traced<B>
Value<T> fmax(const A& a, const B& b, Location where = Location::current()) {
  const builder::CalledFrom call(where);
  const Value<T> left = a;
  const Value<T> right = b;
  return select((left > right) | isnan(right), left, right);
}

/// `min(max(x, low), high)`.
template <TracedScalar X, class Low, class High>
auto clamp(const X& x, const Low& low, const High& high, Location where = Location::current()) {
  return crosslane::min(crosslane::max(x, low, where), high, where);
}

template <Number X, class Low, class High>
  requires Traced<Low> || Traced<High>
auto clamp(X x, const Low& low, const High& high, Location where = Location::current()) {
  return crosslane::clamp(Value<detail::Common<Low, High>>(x, where), low, high, where);
}

/// The magnitude of `x` with the sign bit of `sign`.
template <class A, class B, Real T = detail::Common<A, B>>
  requires Traced<A> || Traced<B>
Value<T> copysign(const A& x, const B& sign, Location where = Location::current()) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits sign_bit = Bits{1} << (8 * sizeof(T) - 1);
  const builder::CalledFrom call(where);
  const auto magnitude = crosslane::bit_cast<Bits>(Value<T>(x)) & ~sign_bit;
  return crosslane::bit_cast<T>(magnitude | (crosslane::bit_cast<Bits>(Value<T>(sign)) & sign_bit));
}

/// The nearest whole number; a tie goes away from zero.
template <detail::TracedReal X>
auto round(const X& x, Location where = Location::current()) {
  const builder::CalledFrom call(where);
  const auto whole = trunc(x);
  return select(abs(x - whole) >= 0.5, whole + copysign(1, x), whole);
}

namespace detail {

/// 2^k, where that is a normal number.
template <Real T>
Value<T> two_to_the(const Value<int>& k) {
  using Limits = std::numeric_limits<T>;
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const auto field = crosslane::cast<Bits>(k + (Limits::max_exponent - 1));
  return crosslane::bit_cast<T>(field << (Limits::digits - 1));
}

}  // namespace detail

/// `x` as a fraction from 1/2 up to 1 in size, times 2 to the `exponent`. Zero, infinities and NaN
/// stay as they are, with the exponent 0.
template <class X, Real T = detail::TypeOf<X>>
Value<T> frexp(const X& x, Var<int>* exponent, Location where = Location::current()) {
  using Limits = std::numeric_limits<T>;
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr int shift = Limits::digits - 1;
  constexpr Bits exponent_mask = std::bit_cast<Bits>(Limits::infinity());
  const builder::CalledFrom call(where);
  const Value<T> given = x;
  const Value<bool> is_tiny = abs(given) < Limits::min();
  const auto bits =
      crosslane::bit_cast<Bits>(select(is_tiny, given * (1 / Limits::epsilon()), given));
  const Value<int> field = crosslane::cast<int>((bits & exponent_mask) >> shift);
  const Value<bool> is_zero = field == 0;
  const Value<bool> stays = is_zero | (field == 2 * Limits::max_exponent - 1);
  const Value<int> lift = select(is_tiny, shift, 0);
  *exponent = select(stays, 0, field + (Limits::min_exponent - 1) - lift);
  const Value<Bits> fraction = (bits & ~exponent_mask) | std::bit_cast<Bits>(T{0.5});
  return select(stays, given, crosslane::bit_cast<T>(fraction));
}

/// `x` times 2 to the `exponent`, rounded once.
template <class X, class Exponent, Real T = detail::TypeOf<X>>
  requires(Traced<X> || Traced<Exponent>) && detail::Widens<detail::TypeOf<Exponent>, int>
Value<T> ldexp(const X& x, const Exponent& exponent, Location where = Location::current()) {
  using Limits = std::numeric_limits<T>;
  constexpr int far = Limits::max_exponent + 2 * Limits::digits;
  const builder::CalledFrom call(where);
  const Value<T> given = x;
  const Value<int> doublings = clamp(Value<int>(exponent), -2 * far, 2 * far);
  Var<int> own;
  const Value<T> fraction = crosslane::frexp(given, &own);
  // Of the two products, only the second overflows or underflows.
  const Value<int> total = clamp(own + doublings, -far, far);
  const Value<int> first = total >> 1;
  const Value<T> partly = fraction * detail::two_to_the<T>(first);
  const Value<T> scaled = partly * detail::two_to_the<T>(total - first);
  // The choice keeps a compiler from fusing that product with a sum.
  return select(doublings == 0, given, scaled);
}

/// Trailing zero bits; the type's width for 0.
template <detail::TracedInteger X>
auto countr_zero(const X& x, Location where = Location::current()) {
  const builder::CalledFrom call(where);
  const auto below_lowest = x - 1;
  return popcount(~x & below_lowest);
}

/// The bits turned left by `count` places.
template <detail::TracedInteger X, class Count>
  requires std::is_unsigned_v<detail::TypeOf<X>>
auto rotl(const X& x, const Count& count, Location where = Location::current()) {
  const builder::CalledFrom call(where);
  const auto upper = x << count;
  return upper | (x >> -count);
}

}  // namespace crosslane
