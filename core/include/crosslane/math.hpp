#pragma once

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
template <class A, class B, class C, Real T = detail::Common<A, B>>
  requires Traced<A> || Traced<B>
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
