#pragma once

#include "core/compiler/ir/builder.hpp"

#include <cmath>
#include <limits>
#include <span>

namespace crosslane::passes::exact {

/// A value under construction, so that a routine reads as its formula. Each operator appends one
/// statement; a number beside a term takes the term's type.
class Term {
 public:
  Term(ir::Builder& builder, ir::Id id) : builder_(&builder), id_(id) {}

  [[nodiscard]] ir::Id id() const { return id_; }
  [[nodiscard]] ir::Type type() const { return builder_->type(id_); }
  [[nodiscard]] int width() const { return ir::bits_of(type()); }

  /// Whichever is meant for a term of this width.
  template <class T>
  [[nodiscard]] T by_width(T of_32, T of_64) const {
    return width() == 32 ? of_32 : of_64;
  }

  // The layout of the floating-point type of this width.
  [[nodiscard]] int fraction_bits() const { return by_width(23, 52); }
  [[nodiscard]] int bias() const { return by_width(127, 1023); }
  [[nodiscard]] std::uint64_t fraction_mask() const { return (1ULL << fraction_bits()) - 1; }
  [[nodiscard]] std::uint64_t sign_mask() const { return 1ULL << (width() - 1); }

  /// A constant of this term's type.
  template <Number T>
  [[nodiscard]] Term like(T number) const {
    return {*builder_, ir::is_float(type())
                           ? builder_->real(type(), static_cast<double>(number))
                           : builder_->integer(type(), static_cast<ir::Int128>(number))};
  }
  [[nodiscard]] static Term like(const Term& other) { return other; }

  [[nodiscard]] Term apply(ir::Op op) const { return apply(op, type()); }
  [[nodiscard]] Term apply(ir::Op op, const Term& other) const {
    return {*builder_, builder_->binary(op, id_, other.id_)};
  }
  /// This times `factor` plus `addend`, rounded once.
  [[nodiscard]] Term fma(const Term& factor, const Term& addend) const {
    return {*builder_, builder_->compute(ir::Op::fma, type(), {id_, factor.id_, addend.id_})};
  }
  [[nodiscard]] Term to(ir::Type result) const { return apply(ir::Op::convert, result); }

  /// A float as an unsigned word, and the reverse.
  [[nodiscard]] Term bits() const {
    return apply(ir::Op::bit_cast, by_width(ir::Type::u32, ir::Type::u64));
  }
  [[nodiscard]] Term as_real() const {
    return apply(ir::Op::bit_cast, by_width(ir::Type::f32, ir::Type::f64));
  }

  template <class Otherwise>
  friend Term choose(const Term& condition, const Term& then, const Otherwise& otherwise) {
    ir::Builder& builder = *condition.builder_;
    return {builder, builder.select(condition.id_, then.id_, then.like(otherwise).id_)};
  }

  Term operator-() const { return apply(ir::Op::negate); }
  Term operator~() const { return apply(ir::Op::bit_not); }
  Term operator+(const auto& other) const { return apply(ir::Op::add, like(other)); }
  Term operator-(const auto& other) const { return apply(ir::Op::subtract, like(other)); }
  Term operator*(const auto& other) const { return apply(ir::Op::multiply, like(other)); }
  Term operator/(const auto& other) const { return apply(ir::Op::divide, like(other)); }
  Term operator&(const auto& other) const { return apply(ir::Op::bit_and, like(other)); }
  Term operator|(const auto& other) const { return apply(ir::Op::bit_or, like(other)); }
  Term operator^(const auto& other) const { return apply(ir::Op::bit_xor, like(other)); }
  Term operator<<(const auto& other) const { return apply(ir::Op::shift_left, like(other)); }
  Term operator>>(const auto& other) const { return apply(ir::Op::shift_right, like(other)); }
  Term operator<(const auto& other) const { return apply(ir::Op::less, like(other)); }
  Term operator>(const auto& other) const { return like(other).apply(ir::Op::less, *this); }
  [[nodiscard]] Term equals(const auto& other) const { return apply(ir::Op::equal, like(other)); }

 private:
  [[nodiscard]] Term apply(ir::Op op, ir::Type result) const {
    return {*builder_, builder_->compute(op, result, {id_})};
  }

  ir::Builder* builder_;
  ir::Id id_;
};

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline Term magnitude(const Term& x) { return x.apply(ir::Op::abs); }
inline Term is_nan(const Term& x) { return x.apply(ir::Op::not_equal, x); }
inline Term has_sign_bit(const Term& x) { return x.bits() > x.sign_mask() - 1; }
inline Term negated_if(const Term& condition, const Term& x) { return choose(condition, -x, x); }

/// Adding this to a small number rounds it to a whole one, and leaves that in the lowest bits.
inline double rounder(const Term& x) { return std::ldexp(1.5, x.fraction_bits()); }

/// The sum of `coefficient(k) * x^k` for k below `count`.
template <class Coefficient>
Term polynomial(const Term& x, int count, Coefficient coefficient) {
  Term sum = x.like(coefficient(count - 1));
  for (int k = count - 2; k >= 0; --k) sum = sum * x + coefficient(k);
  return sum;
}

inline Term polynomial(const Term& x, std::span<const double> coefficients) {
  return polynomial(x, static_cast<int>(coefficients.size()),
                    [&](int k) { return coefficients[k]; });
}

/// Correctly rounded up to 22, as far as a `double` holds the factorial.
constexpr double inverse_factorial(int n) {
  double factorial = 1;
  for (int k = 2; k <= n; ++k) factorial *= k;
  return 1 / factorial;
}

}  // namespace crosslane::passes::exact
