#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/passes/exact/routines.hpp"

#include <cmath>
#include <numbers>

namespace crosslane::passes::exact {
namespace {

// ln 2 in two parts. The first is so short that its product with an exponent is not rounded.
double ln2_high(const Term& x) { return x.by_width(0x1.62e4p-1, 0x1.62e42fefa3000p-1); }
double ln2_low(const Term& x) { return x.by_width(0x1.7f7d1cf79abcap-20, 0x1.3de6af278ece6p-42); }

/// NaN stays.
Term clamped(const Term& x, double limit) {
  return choose(x > limit, x.like(limit), choose(x < -limit, x.like(-limit), x));
}

Term nearest_whole(const Term& x) { return (x + rounder(x)) - rounder(x); }

/// For a whole k that gives a normal number.
Term two_to_the(const Term& k) {
  return ((k + (rounder(k) + k.bias())).bits() << k.fraction_bits()).as_real();
}

/// x * 2^k in two steps, of which only the second overflows or underflows.
Term scaled(const Term& x, const Term& k) {
  const Term half = nearest_whole(k * 0.5);
  const Term partly = x * two_to_the(half);
  return partly * two_to_the(k - half);
}

/// e^r - 1 for |r| up to ln(2) / 2.
Term small_expm1(const Term& r) {
  const Term rest =
      polynomial(r, r.by_width(6, 12), [](int k) { return inverse_factorial(k + 2); });
  return r + r * r * rest;
}

/// An argument as k ln 2 + r.
struct Doublings {
  Term k, r;
};

Doublings doublings_in(const Term& x) {
  const Term k = nearest_whole(x * std::numbers::log2e);
  const Term nearly = x - k * ln2_high(x);
  return {k, nearly - k * ln2_low(x)};
}

/// Beyond this, e^x is zero or infinite.
double exp_limit(const Term& x) { return x.by_width(110, 750); }

/// A positive, finite number as 2^exponent * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
struct Binade {
  Term exponent, f;
};

Binade binade_of(const Term& x) {
  const Term is_denormal = x < std::ldexp(1, 1 - x.bias());
  const Term normal = choose(is_denormal, x * std::ldexp(1, x.fraction_bits()), x);
  const ir::Bits lowest = ir::float_bits(x.type(), std::numbers::sqrt2 / 2);
  const Term raised = normal.bits() + (ir::float_bits(x.type(), 1) - lowest);
  const Term field = (raised >> x.fraction_bits()).to(ir::Type::i32).to(x.type());
  const Term exponent = field - choose(is_denormal, x.like(x.bias() + x.fraction_bits()), x.bias());
  return {exponent, ((raised & x.fraction_mask()) + lowest).as_real() - 1};
}

/// With s = f / (2 + f), ln(1 + f) is the sum of these times s^(2k + 1).
double log_coefficient(int k) { return 2.0 / (2 * k + 1); }

/// f - ln(1 + f), which is small beside f. It uses 2s = f - sf.
Term log_shortfall(const Term& f) {
  const Term s = f / (f + 2);
  const Term z = s * s;
  const Term rest = polynomial(z, f.by_width(4, 10), [](int k) { return log_coefficient(k + 1); });
  return s * (f - z * rest);
}

Term with_log_limits(const Term& x, const Term& ordinary) {
  const Term unbounded = choose(x < infinity, ordinary, x);
  return choose(x > 0, unbounded, choose(x.equals(0), x.like(-infinity), not_a_number));
}

/// An unevaluated sum, with about twice the digits of its type.
struct Wide {
  Term high, low;
};

Wide wide_sum(const Term& a, const Term& b) {
  const Term sum = a + b;
  const Term from_b = sum - a;
  const Term lost_of_a = a - (sum - from_b);
  return {sum, lost_of_a + (b - from_b)};
}

/// Two parts so short that products of such parts are not rounded.
Wide halves_of(const Term& x) {
  const Term spread = x * x.by_width(0x1p12 + 1, 0x1p27 + 1);
  const Term high = spread - (spread - x);
  return {high, x - high};
}

Wide wide_product(const Term& a, const Term& b) {
  const Wide left = halves_of(a);
  const Wide right = halves_of(b);
  const Term product = a * b;
  Term lost = left.high * right.high - product;
  lost = lost + left.high * right.low;
  lost = lost + left.low * right.high;
  return {product, lost + left.low * right.low};
}

Wide operator+(const Wide& a, const Wide& b) {
  const Wide sum = wide_sum(a.high, b.high);
  return wide_sum(sum.high, sum.low + a.low + b.low);
}

Wide operator*(const Wide& a, const Wide& b) {
  const Wide product = wide_product(a.high, b.high);
  const Term low = product.low + a.high * b.low;
  return {product.high, low + a.low * b.high};
}

/// `pow` magnifies the error of a logarithm by up to `exp_limit`.
Wide wide_log(const Term& x) {
  const auto [exponent, f] = binade_of(x);
  const Wide divisor = wide_sum(f, x.like(2));
  const Term rough = f / divisor.high;
  const Wide back = wide_product(rough, divisor.high);
  const Term left = f - back.high - back.low;
  const Wide s{rough, (left - rough * divisor.low) / divisor.high};
  const Wide z = s * s;
  const Term rest =
      polynomial(z.high, x.by_width(5, 11), [](int k) { return log_coefficient(k + 2); });
  const Wide two_thirds{x.like(2.0 / 3), x.like(x.by_width(-0x1p-24, 0x1p-53) / 3)};
  const Wide tail = z * (two_thirds + Wide{z.high * rest, x.like(0)});
  const Wide of_fraction = s * (tail + Wide{x.like(2), x.like(0)});
  return of_fraction + Wide{exponent * ln2_high(x), exponent * ln2_low(x)};
}

/// For a positive, finite x.
Term ordinary_power(const Term& x, const Term& y) {
  // A larger y changes no result, and would overflow when it is split.
  const Wide factor{clamped(y, 0x1p70), x.like(0)};
  const Wide power = wide_log(x) * factor;
  const auto [k, r] = doublings_in(clamped(power.high, exp_limit(x)));
  const Term low = choose(magnitude(power.high) < exp_limit(x), power.low, 0);
  return scaled(small_expm1(r + low) + 1, k);
}

Term is_whole(const Term& x) { return x.apply(ir::Op::trunc).equals(x); }

}  // namespace

Term exp(const Term& x) {
  const auto [k, r] = doublings_in(clamped(x, exp_limit(x)));
  return scaled(small_expm1(r) + 1, k);
}

Term exp2(const Term& x) {
  const Term bounded = clamped(x, x.by_width(160, 1080));
  const Term k = nearest_whole(bounded);
  return scaled(small_expm1((bounded - k) * std::numbers::ln2) + 1, k);
}

Term tanh(const Term& x) {
  constexpr double rounds_to_one = 20;
  const auto [k, r] = doublings_in(magnitude(clamped(x, rounds_to_one)) * 2);
  const Term power = two_to_the(k);
  const Term growth = power * small_expm1(r);
  const Term expm1 = growth + (power - 1);
  const Term unsigned_result = expm1 / (expm1 + 2);
  return negated_if(has_sign_bit(x), unsigned_result);
}

Term log(const Term& x) {
  const auto [exponent, f] = binade_of(x);
  const Term shortfall = log_shortfall(f);
  const Term small_part = f - (shortfall - exponent * ln2_low(x));
  return with_log_limits(x, exponent * ln2_high(x) + small_part);
}

Term log2(const Term& x) {
  const auto [exponent, f] = binade_of(x);
  return with_log_limits(x, exponent + (f - log_shortfall(f)) * std::numbers::log2e);
}

Term pow(const Term& x, const Term& y) {
  const Term base = magnitude(x);
  const Term is_ordinary = (base > 0) & (base < infinity);
  const Term limit = choose((base > 0) ^ (y < 0), x.like(infinity), 0);
  const Term size = choose(is_ordinary, ordinary_power(base, y), limit);
  const Term is_odd = is_whole(y) & ~is_whole(y * 0.5);
  const Term is_undefined = is_nan(x) | is_nan(y) | (is_ordinary & (x < 0) & ~is_whole(y));
  const Term result =
      choose(is_undefined, x.like(not_a_number), negated_if(is_odd & has_sign_bit(x), size));
  return choose(y.equals(0) | x.equals(1), x.like(1), result);
}

}  // namespace crosslane::passes::exact
