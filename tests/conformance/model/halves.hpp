#pragma once

// The floats of 16 bits by their definition, in plain C++ that shares nothing with the library.

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace conformance {

struct HalfFormat {
  int fraction_bits;
  /// Of the least normal number.
  int least_exponent;

  [[nodiscard]] int infinity() const { return 0x8000 - (1 << fraction_bits); }

  /// Of bits without a sign. Those of infinity give the power of two that is too large.
  [[nodiscard]] double magnitude(int bits) const {
    const int steps = std::max(bits >> fraction_bits, 1) - 1;
    return std::ldexp(bits - (steps << fraction_bits), least_exponent + steps - fraction_bits);
  }

  [[nodiscard]] float value(std::uint16_t bits) const {
    const int rest = bits & 0x7fff;
    if (rest > infinity()) return NAN;
    const float size = rest == infinity() ? INFINITY : static_cast<float>(magnitude(rest));
    return rest == bits ? size : -size;
  }

  [[nodiscard]] std::uint16_t nearest(double number) const {
    if (std::isnan(number)) return 0x7fff;
    const double size = std::min(std::abs(number), magnitude(infinity()));
    const int exponent = std::max(std::ilogb(size), least_exponent);
    const auto digits =
        static_cast<int>(std::nearbyint(std::ldexp(size, fraction_bits - exponent)));
    return (std::signbit(number) ? 0x8000 : 0) + ((exponent - least_exponent) << fraction_bits) +
           digits;
  }
};

inline constexpr HalfFormat half_format{10, -14};
inline constexpr HalfFormat bfloat16_format{7, -126};

}  // namespace conformance
