#pragma once

// The functions of the kernel language for plain numbers, so that one generic function serves the
// host and the device.
//
// A program may see these beside those of <cmath>, <algorithm>, <bit> or its own, through `using
// namespace`. So each is a worse match than they are: see `Plain` and `Yielding`. They call the
// compiler's built-in functions, as <cmath> would put names such as `y1` into every program.

#include <crosslane/value.hpp>

#include <functional>

namespace crosslane {

namespace detail {

/// A T, by a conversion that ranks below all of C++'s own.
template <class T>
struct Plain {
  template <std::same_as<T> X>
  constexpr Plain(X number) : value(number) {}

  T value;
};

using PlainFloat = Plain<float>;
using PlainDouble = Plain<double>;

/// What may stand beside a T without making the result wider.
template <Real T>
struct Beside {
  template <Number X>
    requires Integer<X> || (sizeof(X) <= sizeof(T))
  constexpr Beside(X number) : value(static_cast<T>(number)) {}

  T value;
};

/// An integer beside a `float`.
struct PlainWhole {
  template <Integer X>
  constexpr PlainWhole(X number) : value(static_cast<float>(number)) {}

  float value;
};

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and expressions.
#define CROSSLANE_DETAIL_PLAIN(name, of_float, of_double) \
  inline auto name(detail::PlainFloat number) {           \
    const float x = number.value;                         \
    return of_float;                                      \
  }                                                       \
  inline auto name(detail::PlainDouble number) {          \
    const double x = number.value;                        \
    return of_double;                                     \
  }
#define CROSSLANE_DETAIL_UNARY(name) \
  CROSSLANE_DETAIL_PLAIN(name, __builtin_##name##f(x), __builtin_##name(x))

// The last is a template, so that those for `float` come first.
#define CROSSLANE_DETAIL_PAIR(name, of_floats, of_doubles)           \
  inline float name(detail::PlainFloat a, detail::Beside<float> b) { \
    return of_floats(a.value, b.value);                              \
  }                                                                  \
  inline float name(detail::PlainWhole a, detail::PlainFloat b) {    \
    return of_floats(a.value, b.value);                              \
  }                                                                  \
  template <class = void>                                            \
  double name(detail::Beside<double> a, detail::Beside<double> b) {  \
    return of_doubles(a.value, b.value);                             \
  }
#define CROSSLANE_DETAIL_BINARY(name) \
  CROSSLANE_DETAIL_PAIR(name, __builtin_##name##f, __builtin_##name)
// NOLINTEND(bugprone-macro-parentheses)

CROSSLANE_DETAIL_UNARY(sqrt)
CROSSLANE_DETAIL_UNARY(floor)
CROSSLANE_DETAIL_UNARY(ceil)
CROSSLANE_DETAIL_UNARY(trunc)
CROSSLANE_DETAIL_UNARY(rint)
CROSSLANE_DETAIL_UNARY(round)
CROSSLANE_DETAIL_UNARY(exp)
CROSSLANE_DETAIL_UNARY(exp2)
CROSSLANE_DETAIL_UNARY(expm1)
CROSSLANE_DETAIL_UNARY(log)
CROSSLANE_DETAIL_UNARY(log2)
CROSSLANE_DETAIL_UNARY(log10)
CROSSLANE_DETAIL_UNARY(log1p)
CROSSLANE_DETAIL_UNARY(sin)
CROSSLANE_DETAIL_UNARY(cos)
CROSSLANE_DETAIL_UNARY(tan)
CROSSLANE_DETAIL_UNARY(asin)
CROSSLANE_DETAIL_UNARY(acos)
CROSSLANE_DETAIL_UNARY(atan)
CROSSLANE_DETAIL_UNARY(sinh)
CROSSLANE_DETAIL_UNARY(cosh)
CROSSLANE_DETAIL_UNARY(tanh)
CROSSLANE_DETAIL_UNARY(cbrt)
CROSSLANE_DETAIL_UNARY(erf)
CROSSLANE_DETAIL_UNARY(erfc)
CROSSLANE_DETAIL_UNARY(lgamma)
CROSSLANE_DETAIL_BINARY(atan2)
CROSSLANE_DETAIL_BINARY(pow)
CROSSLANE_DETAIL_BINARY(hypot)
CROSSLANE_DETAIL_BINARY(fmod)
CROSSLANE_DETAIL_BINARY(copysign)
CROSSLANE_DETAIL_BINARY(fmin)
CROSSLANE_DETAIL_BINARY(fmax)
CROSSLANE_DETAIL_PLAIN(rsqrt, 1 / __builtin_sqrtf(x), 1 / __builtin_sqrt(x))
CROSSLANE_DETAIL_PLAIN(isnan, __builtin_isnan(x) != 0, __builtin_isnan(x) != 0)
CROSSLANE_DETAIL_PLAIN(isinf, __builtin_isinf(x) != 0, __builtin_isinf(x) != 0)
CROSSLANE_DETAIL_PLAIN(isfinite, __builtin_isfinite(x) != 0, __builtin_isfinite(x) != 0)

namespace fast {
CROSSLANE_DETAIL_PAIR(divide, std::divides<>{}, std::divides<>{})
CROSSLANE_DETAIL_UNARY(sqrt)
CROSSLANE_DETAIL_UNARY(exp)
CROSSLANE_DETAIL_UNARY(log)
CROSSLANE_DETAIL_UNARY(sin)
CROSSLANE_DETAIL_UNARY(cos)
CROSSLANE_DETAIL_PLAIN(rsqrt, crosslane::rsqrt(x), crosslane::rsqrt(x))
CROSSLANE_DETAIL_PLAIN(rsqrt_estimate, crosslane::rsqrt(x), crosslane::rsqrt(x))
}  // namespace fast

#undef CROSSLANE_DETAIL_PLAIN
#undef CROSSLANE_DETAIL_UNARY
#undef CROSSLANE_DETAIL_PAIR
#undef CROSSLANE_DETAIL_BINARY

inline float fma(detail::Beside<float> a, detail::Beside<float> b, detail::Beside<float> c) {
  return __builtin_fmaf(a.value, b.value, c.value);
}
template <class = void>
double fma(detail::Beside<double> a, detail::Beside<double> b, detail::Beside<double> c) {
  return __builtin_fma(a.value, b.value, c.value);
}

inline float ldexp(detail::PlainFloat x, int n) { return __builtin_ldexpf(x.value, n); }
inline double ldexp(detail::PlainDouble x, int n) { return __builtin_ldexp(x.value, n); }
inline float frexp(detail::PlainFloat x, int* n) { return __builtin_frexpf(x.value, n); }
inline double frexp(detail::PlainDouble x, int* n) { return __builtin_frexp(x.value, n); }

/// A small integer is promoted, as by C's.
template <Number T, detail::Yielding... None>
auto abs(T x, None... /*none*/) {
  using Promoted = decltype(+x);
  if constexpr (Real<T>) {
    return crosslane::copysign(x, 1);
  } else {
    const auto bits = static_cast<std::make_unsigned_t<Promoted>>(+x);
    return static_cast<Promoted>(x > 0 ? bits : 0 - bits);
  }
}

template <Number A, Number B, detail::Yielding... None>
std::common_type_t<A, B> min(A a, B b, None... /*none*/) {
  const std::common_type_t<A, B> left = a, right = b;
  return left < right || left != left ? left : right;  // NOLINT(misc-redundant-expression): NaN
}

template <Number A, Number B, detail::Yielding... None>
std::common_type_t<A, B> max(A a, B b, None... /*none*/) {
  const std::common_type_t<A, B> left = a, right = b;
  return left > right || left != left ? left : right;  // NOLINT(misc-redundant-expression): NaN
}

template <Number X, Number Low, Number High, detail::Yielding... None>
auto clamp(X x, Low low, High high, None... /*none*/) {
  return crosslane::min(crosslane::max(x, low), high);
}

template <Integer T, detail::Yielding... None>
T popcount(T x, None... /*none*/) {
  return static_cast<T>(std::popcount(static_cast<std::make_unsigned_t<T>>(x)));
}

template <Integer T, detail::Yielding... None>
T countl_zero(T x, None... /*none*/) {
  return static_cast<T>(std::countl_zero(static_cast<std::make_unsigned_t<T>>(x)));
}

template <Integer T, detail::Yielding... None>
T countr_zero(T x, None... /*none*/) {
  return static_cast<T>(std::countr_zero(static_cast<std::make_unsigned_t<T>>(x)));
}

template <std::unsigned_integral T, detail::Yielding... None>
T rotl(T x, int count, None... /*none*/) {
  return std::rotl(x, count);
}

template <Integer A, Integer B, detail::Yielding... None>
std::common_type_t<A, B> multiply_high(A a, B b, None... /*none*/) {
  using T = std::common_type_t<A, B>;
  __extension__ using Wide = unsigned __int128;
  const Wide product = static_cast<Wide>(static_cast<T>(a)) * static_cast<Wide>(static_cast<T>(b));
  return static_cast<T>(product >> (8 * sizeof(T)));
}

}  // namespace crosslane
