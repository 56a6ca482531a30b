#pragma once

// Unsigned integers that compare as the numbers they stand for.

#include <crosslane/math.hpp>

#include <limits>

namespace crosslane::detail {

/// The unsigned integer of T's size.
template <NumberOrReal16 T>
using OrderedBits =
    std::conditional_t<sizeof(T) <= 2,
                       std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <NumberOrReal16 T>
inline constexpr auto top_bit =
    static_cast<OrderedBits<T>>(std::uint64_t{1} << (8 * sizeof(T) - 1));

/// Bits in the order of the numbers. The two zeros get the same, and every NaN gets all ones.
template <NumberOrReal16 T>
Value<OrderedBits<T>> ordered_bits(const Value<T>& number) {
  using Bits = OrderedBits<T>;
  const Value<Bits> bits = crosslane::bit_cast<Bits>(number);
  if constexpr (Real<Computed<T>>) {
    // The top bit plus or minus the magnitude. A select on the sign could become a branch.
    const Value<Bits> negative =
        cast<Bits>(cast<std::make_signed_t<Bits>>(bits) >> (8 * sizeof(T) - 1));
    const Value<Bits> ordered = ((bits & (top_bit<T> - 1)) ^ negative) - negative + top_bit<T>;
    return select(isnan(number), std::numeric_limits<Bits>::max(), ordered);
  } else if constexpr (std::is_signed_v<T>) {
    return bits ^ top_bit<T>;
  } else {
    return bits;
  }
}

/// The number that has these `ordered_bits`; of the zeros, the positive one.
template <NumberOrReal16 T>
Value<T> from_ordered_bits(const Value<OrderedBits<T>>& bits) {
  if constexpr (Real<Computed<T>>) {
    return crosslane::bit_cast<T>(select(bits >= top_bit<T>, bits ^ top_bit<T>, -bits));
  } else if constexpr (std::is_signed_v<T>) {
    return crosslane::bit_cast<T>(bits ^ top_bit<T>);
  } else {
    return crosslane::bit_cast<T>(bits);
  }
}

/// Calls `visit` with a zero of `type`, which is a number's.
template <class Visit>
void with_number_type(Type type, const Visit& visit) {
  const auto among = [&](auto... zeros) {
    ((type == type_of<decltype(zeros)> ? visit(zeros) : void()), ...);
  };
  among(std::int8_t{}, std::uint8_t{}, std::int16_t{}, std::uint16_t{}, std::int32_t{},
        std::uint32_t{}, std::int64_t{}, std::uint64_t{}, half{}, bfloat16{}, float{}, double{});
}

}  // namespace crosslane::detail
