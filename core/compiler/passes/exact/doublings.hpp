#pragma once

// The steps that exponentials, logarithms and what is built on them have in common.

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/passes/exact/term.hpp"

#include <numbers>

namespace crosslane::passes::exact {

// ln 2 in two parts. The first is so short that its product with an exponent is not rounded.
inline double ln2_high(const Term& x) { return x.by_width(0x1.62e4p-1, 0x1.62e42fefa3000p-1); }
inline double ln2_low(const Term& x) {
  return x.by_width(0x1.7f7d1cf79abcap-20, 0x1.3de6af278ece6p-42);
}

/// NaN stays.
inline Term clamped(const Term& x, double limit) {
  return choose(x > limit, x.like(limit), choose(x < -limit, x.like(-limit), x));
}

inline Term nearest_whole(const Term& x) { return (x + rounder(x)) - rounder(x); }

/// For a whole k that gives a normal number.
inline Term two_to_the(const Term& k) {
  return ((k + (rounder(k) + k.bias())).bits() << k.fraction_bits()).as_real();
}

/// x * 2^k in two steps, of which only the second overflows or underflows.
inline Term scaled(const Term& x, const Term& k) {
  const Term half = nearest_whole(k * 0.5);
  const Term partly = x * two_to_the(half);
  return partly * two_to_the(k - half);
}

/// e^r - 1 for |r| up to ln(2) / 2.
inline Term small_expm1(const Term& r) {
  const Term rest =
      polynomial(r, r.by_width(6, 12), [](int k) { return inverse_factorial(k + 2); });
  return r + r * r * rest;
}

/// An argument as k ln 2 + r.
struct Doublings {
  Term k, r;
};

inline Doublings doublings_in(const Term& x) {
  const Term k = nearest_whole(x * std::numbers::log2e);
  const Term nearly = x - k * ln2_high(x);
  return {k, nearly - k * ln2_low(x)};
}

/// Beyond this, e^x is zero or infinite.
inline double exp_limit(const Term& x) { return x.by_width(110, 750); }

/// A positive, finite number as 2^exponent * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
struct Binade {
  Term exponent, f;
};

inline Binade binade_of(const Term& x) {
  const Term is_denormal = x < std::ldexp(1, 1 - x.bias());
  const Term normal = choose(is_denormal, x * std::ldexp(1, x.fraction_bits()), x);
  const ir::Bits lowest = ir::float_bits(x.type(), std::numbers::sqrt2 / 2);
  const Term raised = normal.bits() + (ir::float_bits(x.type(), 1) - lowest);
  const Term field = (raised >> x.fraction_bits()).to(ir::Type::i32).to(x.type());
  const Term exponent = field - choose(is_denormal, x.like(x.bias() + x.fraction_bits()), x.bias());
  return {exponent, ((raised & x.fraction_mask()) + lowest).as_real() - 1};
}

/// With s = f / (2 + f), ln(1 + f) is the sum of these times s^(2k + 1).
inline double log_coefficient(int k) { return 2.0 / (2 * k + 1); }

/// An unevaluated sum, with about twice the digits of its type.
struct Wide {
  Term high, low;
};

inline Wide wide_sum(const Term& a, const Term& b) {
  const Term sum = a + b;
  const Term from_b = sum - a;
  const Term lost_of_a = a - (sum - from_b);
  return {sum, lost_of_a + (b - from_b)};
}

/// x rounded to so many binary digits. Products of such numbers can be exact, and are then the same
/// whether or not a compiler fuses them with a sum.
inline Term shortened(const Term& x, int digits) {
  const std::uint64_t unit = std::uint64_t{1} << (x.fraction_bits() + 1 - digits);
  return ((x.bits() + unit / 2) & ~(unit - 1)).as_real();
}

/// So short that the product of two is exact.
inline Term upper_half(const Term& x) { return shortened(x, x.by_width(12, 26)); }

}  // namespace crosslane::passes::exact
