#include "core/compiler/passes/exact/doublings.hpp"
#include "core/compiler/passes/exact/routines.hpp"

namespace crosslane::passes::exact {
namespace {

// Each table is the polynomial that equals a function at the Chebyshev nodes of an interval, from
// its constant term on.

/// erf(x) / x - 1 in x^2, from 0 to 1.
Term erf_excess(const Term& z) {
  constexpr std::array of_32{1.283791658e-01, -3.761262667e-01, 1.128359472e-01, -2.685421201e-02,
                             5.189087423e-03, -8.016864287e-04, 7.875875063e-05};
  constexpr std::array of_64{
      1.2837916709551259e-01,  -3.7612638903183748e-01, 1.1283791670954879e-01,
      -2.6866170645076792e-02, 5.2239776248180145e-03,  -8.5483269808337900e-04,
      1.2055331111642710e-04,  -1.4925595266831182e-05, 1.6461000484121368e-06,
      -1.6350312701054695e-07, 1.4659775274047436e-08,  -1.1372848856791674e-09,
      5.9571761477489113e-11};
  return z.width() == 32 ? polynomial(z, of_32) : polynomial(z, of_64);
}

/// (1 + 2x) e^(x^2) erfc(x) - 1 in t = (x - 3) / (x + 3), for x from 1/2 to `erfc_limit`.
Term erfc_excess(const Term& t) {
  constexpr std::array of_32{2.530080574e-01,  -1.356210501e-01, -4.756220806e-02, 1.296427707e-01,
                             -1.192754267e-01, 6.833597522e-02,  -2.375449817e-02, 2.401411489e-03,
                             1.820962342e-03,  -5.463237947e-04};
  constexpr std::array of_64{
      2.5300805826972966e-01,  -1.3562110612458120e-01, -4.7562294353450725e-02,
      1.2964515870276186e-01,  -1.1927366341530936e-01, 6.8308027343951999e-02,
      -2.3770514918603526e-02, 2.5293918161772644e-03,  1.8886903573540564e-03,
      -7.7983226973719075e-04, -1.0515976803066032e-04, 1.2509931602205424e-04,
      4.9492129027225559e-06,  -2.0100328847140068e-05, -7.3019498897367268e-07,
      3.4714956930650361e-06,  3.5299873592634415e-07,  -6.1444598531410443e-07,
      -1.3474041666726082e-07, 9.8610567956468638e-08,  3.4557563234277316e-08,
      -1.0598900834367918e-08, -4.4351931013168898e-09};
  return t.width() == 32 ? polynomial(t, of_32) : polynomial(t, of_64);
}

/// lgamma(2 + t) / t in t, from -3/4 to 1/4.
Term lgamma_slope(const Term& t) {
  constexpr std::array of_32{4.227843377e-01,  3.224670322e-01,  -6.735286772e-02,
                             2.058031156e-02,  -7.367173545e-03, 2.930498905e-03,
                             -1.323969449e-03, -1.103298746e-05, -7.594526497e-04};
  constexpr std::array of_64{
      4.2278433509846713e-01,  3.2246703342411326e-01,  -6.7352301053197672e-02,
      2.0580808427773923e-02,  -7.3855510287626786e-03, 2.8905103316956842e-03,
      -1.1927539039353042e-03, 5.0966949484054238e-04,  -2.2315508597155610e-04,
      9.9457590808368977e-05,  -4.4919646742413423e-05, 2.0520537188795932e-05,
      -9.4877444476082109e-06, 4.1420200648797507e-06,  -2.2229708003902400e-06,
      1.8359777498788917e-06,  2.3831568905243507e-06,  4.0474463729018424e-06,
      2.5876417518473700e-06,  8.8904170433518350e-07};
  return t.width() == 32 ? polynomial(t, of_32) : polynomial(t, of_64);
}

/// Beyond this, erfc is zero.
double erfc_limit(const Term& x) { return x.by_width(10.25, 27.5); }

/// For |x| up to 1.
Term small_erf(const Term& x) { return x + x * erf_excess(x * x); }

/// erfc(|x|), for |x| from 1/2 on.
Term erfc_tail(const Term& x) {
  const Term size = magnitude(clamped(x, erfc_limit(x)));
  const Term above = size - 3;
  const Term excess = erfc_excess(above / (size + 3));
  // The exponential would magnify the rounding of x^2.
  const Term high = upper_half(size);
  const Term low = size - high;
  const Term k = nearest_whole(size * size * -std::numbers::log2e);
  Term r = k * -ln2_high(x);
  r = r - high * high;
  r = r - low * (size + high);
  const Term growth = small_expm1(r - k * ln2_low(x));
  const Term both = excess + (growth + growth * excess) + 1;
  return scaled(both / (size * 2 + 1), k);
}

/// Stirling's series serves from here on.
constexpr double stirling_start = 8.25;

/// For x from -1/2 on.
Term upper_lgamma(const Term& x) {
  // Whole steps lead from x to 2 + t, and each multiplies or divides gamma by a factor.
  const Term whole = nearest_whole(x + 0.25);
  const Term t = x - whole;
  Term factors = choose(whole < 2, choose(whole < 1, magnitude(x * (x + 1)), x), 1);
  for (int step = 1; step + 2 < stirling_start; ++step) {
    const Term factor = x - step;
    factors = factors * choose(whole > step + 1, factor, 1);
  }
  const Term is_large = whole > stirling_start;
  const Term logarithm = log(choose(is_large, x, factors));
  const Term of_t = t * lgamma_slope(t);
  const Term small = of_t + negated_if(whole < 2, logarithm);

  // The Bernoulli number B(2k), over 2k (2k - 1).
  constexpr std::array stirling{1.0 / 12,   -1.0 / 360,       1.0 / 1260, -1.0 / 1680,
                                1.0 / 1188, -691.0 / 360'360, 1.0 / 156,  -3617.0 / 122'400};
  constexpr double constant_term = 0.4189385332046727;  // (ln(2 pi) - 1) / 2
  const Term inverse = x.like(1) / x;
  const Term series = polynomial(inverse * inverse, std::span(stirling).first(x.by_width(3, 8)));
  const Term correction = inverse * series + constant_term;
  const Term lead = x - 0.5;
  return choose(is_large, lead * (logarithm - 1) + correction, small);
}

}  // namespace

Term erf(const Term& x) {
  const Term size = magnitude(x);
  const Term small = small_erf(size);
  const Term large = x.like(1) - erfc_tail(x);
  const Term unsigned_result = choose(size < 1, small, large);
  return negated_if(has_sign_bit(x), unsigned_result);
}

Term erfc(const Term& x) {
  const Term small = x.like(1) - small_erf(x);
  const Term tail = erfc_tail(x);
  const Term mirrored = x.like(2) - tail;
  const Term large = choose(x < 0, mirrored, tail);
  return choose(magnitude(x) < 0.5, small, large);
}

Term lgamma(const Term& x) {
  const Term size = magnitude(x);
  const Term is_reflected = x < -0.5;
  const Term direct = upper_lgamma(choose(is_reflected, size, x));
  // |gamma(-a)| = 1 / (a gamma(a) sin(pi d) / pi), where d is a's distance from a whole number.
  const double all_whole = std::ldexp(1, x.fraction_bits());
  const Term nearest = (size + all_whole) - all_whole;
  const Term distance = magnitude(size - choose(size < all_whole, nearest, size));
  const Term z = distance * distance * -(std::numbers::pi * std::numbers::pi);
  const Term sine = distance * polynomial(z, x.by_width(7, 11),
                                          [](int k) { return inverse_factorial(2 * k + 1); });
  const Term reflected = x.like(0) - log(size * sine) - direct;
  return choose(is_reflected, choose(distance > 0, reflected, infinity), direct);
}

}  // namespace crosslane::passes::exact
