#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace crosslane {

namespace detail {

/// A floating-point number of 16 bits, which is computed with as a `float`.
template <int fraction_bits>
class Float16 {
 public:
  Float16() = default;

  /// The nearest one; a tie goes to the even one. An integer becomes a `float` first.
  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr Float16(T number)
      : bits_(rounded(
            static_cast<std::conditional_t<std::is_integral_v<T>, float, double>>(number))) {}

  template <int other_bits>
  constexpr Float16(Float16<other_bits> other) : Float16(static_cast<float>(other)) {}

  static constexpr Float16 from_bits(std::uint16_t bits) { return std::bit_cast<Float16>(bits); }
  [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }

  constexpr operator float() const {
    const std::uint32_t sign = (bits_ & 0x8000U) << 16U;
    const std::uint32_t magnitude = bits_ & 0x7fffU;
    std::uint32_t wide = magnitude << (23U - fraction_bits);
    if (magnitude >= infinity_bits) {
      wide |= 0x7f80'0000U;
    } else if (bias != 127 && magnitude >> fraction_bits == 0) {
      wide = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    } else {
      wide += (127U - bias) << 23U;
    }
    return std::bit_cast<float>(sign | wide);
  }

  constexpr Float16& operator+=(float other) { return *this = *this + other; }
  constexpr Float16& operator-=(float other) { return *this = *this - other; }
  constexpr Float16& operator*=(float other) { return *this = *this * other; }
  constexpr Float16& operator/=(float other) { return *this = *this / other; }

 private:
  friend struct std::numeric_limits<Float16>;

  static constexpr int bias = (1 << (14 - fraction_bits)) - 1;
  static constexpr unsigned infinity_bits = 0x7fffU >> fraction_bits << fraction_bits;
  static constexpr unsigned nan_bits = 0x7fff;

  /// In integers, so that the rounding mode of the process does not matter.
  static constexpr std::uint16_t rounded(double number) {
    constexpr std::uint64_t one = std::uint64_t{1} << 52U;
    const auto wide = std::bit_cast<std::uint64_t>(number);
    const std::uint64_t magnitude = wide << 1U >> 1U;
    if (magnitude > 0x7ff * one) return nan_bits;
    // Counted from that of the least normal number, which the denormals share.
    const int exponent = static_cast<int>(magnitude / one) - 1024 + bias;
    const auto sign = static_cast<std::uint16_t>(wide >> 63U << 15U);
    if (exponent < -fraction_bits - 1) return sign;
    const int dropped = 52 - fraction_bits - (exponent < 0 ? exponent : 0);
    const std::uint64_t digits = one + magnitude % one;
    const std::uint64_t below_half = (std::uint64_t{1} << (dropped - 1)) - 1;
    std::uint64_t bits = (digits + below_half + (digits >> dropped & 1U)) >> dropped;
    if (exponent > 0) bits += static_cast<std::uint64_t>(exponent) << fraction_bits;
    return static_cast<std::uint16_t>(sign | (bits < infinity_bits ? bits : infinity_bits));
  }

  std::uint16_t bits_;
};

template <class T>
struct ComputedAs {
  using Is = T;
};
template <int fraction_bits>
struct ComputedAs<Float16<fraction_bits>> {
  using Is = float;
};

}  // namespace detail

/// IEEE 754's binary16: 11 significant bits, up to 65,504.
using half = detail::Float16<10>;  // NOLINT(readability-identifier-naming): as others spell it.

/// The upper half of a `float`: 8 significant bits, and the same range.
using bfloat16 = detail::Float16<7>;  // NOLINT(readability-identifier-naming)

template <class T>
concept Real16 = std::is_same_v<T, half> || std::is_same_v<T, bfloat16>;

/// What a kernel computes with: `float` for a `Real16`, a `Vec` of `float` for one of those, else
/// T.
template <class T>
using Computed = typename detail::ComputedAs<T>::Is;

}  // namespace crosslane

// NOLINTBEGIN(bugprone-std-namespace-modification): the type is our own.
template <int fraction_bits>
struct std::numeric_limits<crosslane::detail::Float16<fraction_bits>> : std::numeric_limits<float> {
  using Real = crosslane::detail::Float16<fraction_bits>;

  static constexpr bool is_iec559 = fraction_bits == 10;
  static constexpr int digits = fraction_bits + 1;
  static constexpr int digits10 = fraction_bits * 301 / 1000;
  static constexpr int max_digits10 = digits * 301 / 1000 + 2;
  static constexpr int min_exponent = 2 - Real::bias;
  static constexpr int max_exponent = Real::bias + 1;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;

  static constexpr Real min() { return Real::from_bits(1U << fraction_bits); }
  static constexpr Real max() { return Real::from_bits(Real::infinity_bits - 1); }
  static constexpr Real lowest() { return -max(); }
  static constexpr Real epsilon() { return 1.0 / (1U << fraction_bits); }
  static constexpr Real round_error() { return 0.5; }
  static constexpr Real infinity() { return Real::from_bits(Real::infinity_bits); }
  static constexpr Real denorm_min() { return Real::from_bits(1); }
  // NOLINTBEGIN(readability-identifier-naming): the standard's names.
  static constexpr Real quiet_NaN() { return Real::from_bits(Real::nan_bits); }
  static constexpr Real signaling_NaN() { return Real::from_bits(Real::infinity_bits + 1); }
  // NOLINTEND(readability-identifier-naming)
};
// NOLINTEND(bugprone-std-namespace-modification)
