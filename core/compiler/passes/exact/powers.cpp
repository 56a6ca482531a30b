#include "core/compiler/passes/exact/doublings.hpp"
#include "core/compiler/passes/exact/routines.hpp"

namespace crosslane::passes::exact {
namespace {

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

// 3/2 ln 2 in two parts, as `ln2_high` and `ln2_low`.
double doubling_high(const Term& x) { return x.by_width(0x1.0a2ap0, 0x1.0a2b23f3ba8p0); }
double doubling_low(const Term& x) {
  return x.by_width(0x1.23f3bab73681bp-16, 0x1.b9b40d76ac6b2p-43);
}

/// As `polynomial`, but by pairs of terms, so that few steps wait for each other.
template <class Coefficient>
Term paired_polynomial(Term x, int count, Coefficient coefficient) {
  std::vector<Term> terms;
  terms.reserve(count);
  for (int k = 0; k < count; ++k) terms.push_back(x.like(coefficient(k)));
  for (int apart = 1; apart < count; apart *= 2) {
    for (int k = 0; k + apart < count; k += 2 * apart) terms[k] = terms[k + apart] * x + terms[k];
    x = x * x;
  }
  return terms.front();
}

/// 3/2 ln x, whose series 3s + s^3 + ... begins with products that can be exact.
struct StretchedLog {
  /// It is ready before the others.
  Term rough;
  /// An `upper_half`, and what that lacks.
  Term high, low;
};

StretchedLog stretched_log(const Term& x) {
  const auto [exponent, f] = binade_of(x);
  const Term inverse = x.like(1) / (f + 2);
  const Term s = f * inverse;
  const Term z = s * s;
  const Term series =
      paired_polynomial(z, x.by_width(4, 10), [](int k) { return 1.5 * log_coefficient(k + 2); });
  const Term of_exponent = exponent * doubling_low(x);
  const Term tail = s * z * z * series + of_exponent;
  const Term whole_doublings = exponent * doubling_high(x);
  const Term rough = s * (z + 3) + whole_doublings + tail;
  const Term high = upper_half(rough);

  const Term s_high = shortened(s, x.by_width(8, 17));
  const Term f_high = upper_half(f);
  Term left = f - s_high * 2;
  left = left - s_high * f_high;
  left = left - s_high * (f - f_high);
  const Term s_low = left * inverse;
  const Term square = s_high * s_high;
  const Term rest = s_low * (s * s_high + square + z + 3) + tail;
  Term low = whole_doublings - high;
  low = low + s_high * 3;
  low = low + square * s_high;
  return {rough, high, low + rest};
}

Term fusable_ordinary_power(const Term& x, const Term& y) {
  constexpr double doubling = 1.5 * std::numbers::ln2;
  const StretchedLog log = stretched_log(x);
  const Term factor = clamped(y, 0x1p70);
  const Term doublings = factor * (1 / doubling) * log.rough;
  const double limit = exp_limit(x) * std::numbers::log2e;
  const Term k = nearest_whole(clamped(doublings, limit));
  const Term factor_high = upper_half(factor);
  const Term high = factor_high * log.high;
  const Term nearly = high - k * doubling_high(x);
  const Term crossed = (factor - factor_high) * log.high;
  const Term low = crossed + factor * log.low;
  const Term r = (nearly + (low - k * doubling_low(x))) * (2.0 / 3);
  const Term rest =
      paired_polynomial(r, x.by_width(6, 12), [](int n) { return inverse_factorial(n + 2); });
  const Term growth = r + r * r * rest + 1;
  return scaled(choose(magnitude(doublings) < limit, growth, 1), k);
}

Term is_whole(const Term& x) { return x.apply(ir::Op::trunc).equals(x); }

/// C's special cases around a routine for a positive, finite x.
Term any_power(const Term& x, const Term& y, Term (*ordinary)(const Term&, const Term&)) {
  const Term base = magnitude(x);
  const Term is_ordinary = (base > 0) & (base < infinity);
  const Term limit = choose((base > 0) ^ (y < 0), x.like(infinity), 0);
  const Term size = choose(is_ordinary, ordinary(base, y), limit);
  const Term is_odd = is_whole(y) & ~is_whole(y * 0.5);
  const Term is_undefined = is_nan(x) | is_nan(y) | (is_ordinary & (x < 0) & ~is_whole(y));
  const Term result =
      choose(is_undefined, x.like(not_a_number), negated_if(is_odd & has_sign_bit(x), size));
  return choose(y.equals(0) | x.equals(1), x.like(1), result);
}

}  // namespace

Term pow(const Term& x, const Term& y) { return any_power(x, y, ordinary_power); }

Term fusable_pow(const Term& x, const Term& y) { return any_power(x, y, fusable_ordinary_power); }

Term cbrt(const Term& x) {
  constexpr std::array taylor{1.0, 1.0 / 3, -1.0 / 9, 5.0 / 81};
  constexpr double root_of_two = 0x1.428a2f98d728bp0;
  const Term size = magnitude(x);
  const auto [exponent, f] = binade_of(size);
  const Term k = nearest_whole(exponent * (1.0 / 3));
  const Term spare = exponent - k * 3;
  const Term fraction = f + 1;
  const Term cube = fraction * two_to_the(spare);
  const Term at_most_one = choose(spare < 0, x.like(1 / root_of_two), 1);
  const Term of_spare = choose(spare > 0, x.like(root_of_two), at_most_one);
  Term root = polynomial(f, taylor) * of_spare;
  // Newton's method doubles the ten digits that it starts with.
  for (int step = x.by_width(2, 3); step > 0; --step)
    root = root + (cube / (root * root) - root) * (1.0 / 3);
  const Term unsigned_result = root * two_to_the(k);
  const Term result = negated_if(x < 0, unsigned_result);
  return choose(size > 0, choose(size < infinity, result, x), x);
}

Term hypot(const Term& x, const Term& y) {
  const Term run = magnitude(x);
  const Term rise = magnitude(y);
  const Term longer = choose(rise > run, rise, run);
  // A power of two keeps the larger square from overflow and underflow.
  const double far = x.by_width(0x1p50, 0x1p450);
  const double stretch = x.by_width(0x1p100, 0x1p700);
  const Term is_long = longer > far;
  const Term is_short = longer < 1 / far;
  const Term scale = choose(is_long, x.like(1 / stretch), choose(is_short, x.like(stretch), 1));
  const Term back = choose(is_long, x.like(stretch), choose(is_short, x.like(1 / stretch), 1));
  const Term a = run * scale;
  const Term b = rise * scale;
  const Term square = a * a;
  const Term length = (square + b * b).apply(ir::Op::sqrt) * back;
  return choose(run.equals(infinity), run, choose(rise.equals(infinity), rise, length));
}

}  // namespace crosslane::passes::exact
