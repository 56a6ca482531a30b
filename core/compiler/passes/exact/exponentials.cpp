#include "core/compiler/passes/exact/doublings.hpp"
#include "core/compiler/passes/exact/routines.hpp"

namespace crosslane::passes::exact {
namespace {

/// e^|x| / 2, which is finite a little further than e^|x|.
Term half_exp(const Term& x) {
  const auto [k, r] = doublings_in(magnitude(clamped(x, exp_limit(x))));
  const Term growth = small_expm1(r) + 1;
  return scaled(growth, k - 1);
}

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

Term expm1(const Term& x) {
  constexpr double rounds_to_minus_one = -40;
  const Term raised = choose(x < rounds_to_minus_one, x.like(rounds_to_minus_one), x);
  const auto [k, r] = doublings_in(clamped(raised, x.by_width(89, 710)));
  // Half of it first, since 2^k may overflow where the result does not.
  const Term power = two_to_the(k - 1);
  const Term growth = small_expm1(r);
  const Term grown = power * growth;
  const Term result = (grown + (power - 0.5)) * 2;
  const Term near_zero = choose(x.equals(0), x, growth);
  return choose(k.equals(0), near_zero, result);
}

Term sinh(const Term& x) {
  const Term size = magnitude(x);
  const Term z = size * size;
  const Term rest =
      polynomial(z, x.by_width(5, 9), [](int k) { return inverse_factorial(2 * k + 3); });
  const Term small = size + size * z * rest;
  const Term half = half_exp(x);
  const Term large = half - x.like(0.25) / half;
  const Term unsigned_result = choose(size < 1, small, large);
  return negated_if(has_sign_bit(x), unsigned_result);
}

Term cosh(const Term& x) {
  const Term half = half_exp(x);
  return half + x.like(0.25) / half;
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

}  // namespace crosslane::passes::exact
