#include "core/compiler/passes/exact/doublings.hpp"
#include "core/compiler/passes/exact/routines.hpp"

namespace crosslane::passes::exact {
namespace {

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

}  // namespace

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

// The leading products are exact, so that powers of ten have whole logarithms.
Term log10(const Term& x) {
  constexpr double of_e_high = 0x1.bccp-2;
  constexpr double of_e_low = -0x1.09d5b235e39abp-15;
  const double of_two_high = x.by_width(0x1.344p-2, 0x1.34413509f6p-2);
  const double of_two_low = x.by_width(0x1.3509f79fef312p-18, 0x1.9fef311f12b36p-42);
  const auto [exponent, f] = binade_of(x);
  const Term f_high = upper_half(f);
  const Term of_exponent = exponent * of_two_high;
  const Wide lead = wide_sum(of_exponent, f_high * of_e_high);
  const Term shortfall = log_shortfall(f);
  Term rest = (f - f_high - shortfall) * std::numbers::log10e;
  rest = rest + f_high * of_e_low;
  rest = rest + exponent * of_two_low;
  return with_log_limits(x, lead.high + (rest + lead.low));
}

Term log1p(const Term& x) {
  const Wide sum = wide_sum(x, x.like(1));
  const auto [exponent, of_sum] = binade_of(sum.high);
  const Term is_near_zero = exponent.equals(0);
  const Term f = choose(is_near_zero, x, of_sum);
  const Term lost = choose(is_near_zero, x.like(0), sum.low / sum.high);
  const Term shortfall = log_shortfall(f);
  const Term small_part = f - (shortfall - (exponent * ln2_low(x) + lost));
  const Term result = with_log_limits(sum.high, exponent * ln2_high(x) + small_part);
  return choose(x.equals(0), x, result);
}

}  // namespace crosslane::passes::exact
