#include "core/compiler/passes/exact/routines.hpp"

#include <numbers>

namespace crosslane::passes::exact {
namespace {

using std::numbers::pi;

/// The binary digits of 2 / pi.
constexpr std::array<std::uint64_t, 19> two_over_pi{
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

/// pi / 8, times 2^64.
constexpr std::uint64_t eighth_of_pi = 0x6487ed5110b4611a;

/// 2 / pi in words of `width` bits. Word 0 is its whole part.
std::uint64_t word_of_two_over_pi(int index, int width) {
  if (index == 0) return 0;
  const int first_digit = (index - 1) * width;
  return two_over_pi[first_digit / 64] << first_digit % 64 >> (64 - width);
}

/// The word that begins `places` bits into `high`, and runs on into `low`.
Term straddling(const Term& high, const Term& low, const Term& places) {
  const Term upper = high << places;
  return upper | (low >> 1 >> (places ^ (high.width() - 1)));
}

/// The three words of 2 / pi that matter for a number with this exponent field: earlier digits add
/// whole turns to the product, and later ones too little.
std::array<Term, 3> digits_for(const Term& field) {
  const int width = field.width();
  const int lead = width - 2 - field.bias() - field.fraction_bits();
  const Term start = field + lead;
  const Term first_word = start >> field.by_width(5, 6);
  std::vector<Term> words;
  for (int k = 0; k < 4; ++k) {
    Term word = field.like(word_of_two_over_pi(k, width));
    for (int first = 1; first <= (2 * field.bias() + lead) / width; ++first) {
      word =
          choose(first_word.equals(first), field.like(word_of_two_over_pi(first + k, width)), word);
    }
    words.push_back(word);
  }
  const Term places = start & (width - 1);
  return {straddling(words[0], words[1], places), straddling(words[1], words[2], places),
          straddling(words[2], words[3], places)};
}

/// A fraction of two words, times pi / 2. No float lies so near a multiple of pi / 2 that the
/// higher word is zero.
Term radians_of(const Term& high, const Term& low) {
  const Term zeros = high.apply(ir::Op::count_leading_zeros);
  const Term product =
      straddling(high, low, zeros)
          .apply(ir::Op::multiply_high, high.like(eighth_of_pi >> (64 - high.width())));
  const Term field = high.like(high.bias() + 2 - high.width()) - zeros;
  const Term unit = (field << high.fraction_bits()).as_real();
  return product.to(high.by_width(ir::Type::i32, ir::Type::i64)).to(unit.type()) * unit;
}

/// |x| as quarter turns, modulo 4, and a rest within pi / 4.
struct Angle {
  Term quarters, rest;
};

/// Multiplies by 2 / pi in integers, so that no argument is too large.
Angle angle_of(const Term& x) {
  const int width = x.width();
  const Term size = magnitude(x);
  const Term bits = size.bits();
  const Term significand = (bits & x.fraction_mask()) | (x.fraction_mask() + 1);
  const auto [first, second, third] = digits_for(bits >> x.fraction_bits());
  const Term from_third = significand.apply(ir::Op::multiply_high, third);
  const Term low = significand * second + from_third;
  const Term carry = (low < from_third).to(bits.type());
  const Term from_second = significand.apply(ir::Op::multiply_high, second) + carry;
  const Term high = significand * first + from_second;

  // The top two bits count quarter turns. From half of one on, the rest is counted back from the
  // next.
  const Term fraction = straddling(high, low, bits.like(2));
  const Term rounds_up = fraction >> (width - 1);
  const Term flip = -rounds_up;
  const Term distance = radians_of(fraction ^ flip, (low << 2) ^ flip);
  const Term rest = choose(size < infinity, negated_if(rounds_up > 0, distance), not_a_number);
  const Term is_small = size < pi / 4;
  return {choose(is_small, bits.like(0), (high >> (width - 2)) + rounds_up),
          choose(is_small, size, rest)};
}

Term small_sin(const Term& r) {
  const Term z = -(r * r);
  const Term rest =
      polynomial(z, r.by_width(4, 8), [](int k) { return inverse_factorial(2 * k + 3); });
  return r + r * z * rest;
}

Term small_cos(const Term& r) {
  return polynomial(-(r * r), r.by_width(6, 9), [](int k) { return inverse_factorial(2 * k); });
}

Term sine_of(const Term& quarters, const Term& rest) {
  const Term sine = small_sin(rest);
  const Term cosine = small_cos(rest);
  const Term in_first_half = choose((quarters & 1) > 0, cosine, sine);
  return negated_if((quarters & 2) > 0, in_first_half);
}

Term tangent_of(const Term& quarters, const Term& rest) {
  const Term sine = small_sin(rest);
  const Term cosine = small_cos(rest);
  const Term is_turned = (quarters & 1) > 0;
  const Term above = choose(is_turned, -cosine, sine);
  return above / choose(is_turned, sine, cosine);
}

/// The sine, cosine or tangent of x, from the angle of |x|.
Term circular(ir::Op op, const Term& x, const Angle& angle) {
  if (op == ir::Op::cos) return sine_of(angle.quarters + 1, angle.rest);
  const Term of_magnitude = op == ir::Op::sin ? sine_of(angle.quarters, angle.rest)
                                              : tangent_of(angle.quarters, angle.rest);
  return negated_if(has_sign_bit(x), of_magnitude);
}

/// For t from 0 to 1. Above 1/2 it is measured from pi / 4.
Term small_atan(const Term& t) {
  const Term is_far = t > 0.5;
  const Term below_one = t - 1;
  const Term u = choose(is_far, below_one / (t + 1), t);
  const Term z = -(u * u);
  const Term rest = polynomial(z, t.by_width(10, 24), [](int k) { return 1.0 / (2 * k + 3); });
  const Term angle = u + u * z * rest;
  return choose(is_far, angle + pi / 4, angle);
}

/// sqrt(1 - x^2), without cancellation.
Term other_leg(const Term& x) {
  const Term below = x.like(1) - x;
  return (below * (x + 1)).apply(ir::Op::sqrt);
}

}  // namespace

Term sin(const Term& x) { return circular(ir::Op::sin, x, angle_of(x)); }

Term cos(const Term& x) { return circular(ir::Op::cos, x, angle_of(x)); }

Term tan(const Term& x) { return circular(ir::Op::tan, x, angle_of(x)); }

Attempt attempt_circular(ir::Op op, const Term& x) {
  // pi / 2 in three parts. The first two are so short that their products with k are not rounded.
  const std::array parts =
      x.by_width(std::array{0x1.92p0, 0x1.fb4p-12, 0x1.4442d2p-24},
                 std::array{0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69});
  const Term size = magnitude(x);
  const Term shifted = size * (2 / pi) + rounder(x);
  const Term k = shifted - rounder(x);
  Term rest = size;
  for (const double part : parts) rest = rest - k * part;
  const Term is_modest = k < x.by_width(0x1p13, 0x1p20);
  // What the parts lack of pi / 2 would show in a tiny rest.
  const Term cancels = magnitude(rest) < k * x.by_width(0x1p-21, 0x1p-65);
  return {circular(op, x, {shifted.bits(), rest}), is_modest & ~cancels};
}

Term asin(const Term& x) { return atan2(x, other_leg(x)); }

Term acos(const Term& x) { return atan2(other_leg(x), x); }

Term atan2(const Term& y, const Term& x) {
  const Term rise = magnitude(y);
  const Term run = magnitude(x);
  const Term is_steep = rise > run;
  const Term shorter = choose(is_steep, run, rise);
  const Term slope = shorter / choose(is_steep, rise, run);
  // Two zeros and two infinities have an angle, though no quotient.
  const Term of_equals = (rise > 0).to(x.type());
  Term angle = small_atan(choose(rise.equals(run), of_equals, slope));
  angle = choose(is_steep, x.like(pi / 2) - angle, angle);
  angle = choose(has_sign_bit(x), x.like(pi) - angle, angle);
  return negated_if(has_sign_bit(y), angle);
}

}  // namespace crosslane::passes::exact
