#pragma once

// Numbers whose type is chosen at run time, and what each operation must make of them.

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace conformance {

enum class Kind : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, boolean };

/// Calls `visit` with a zero of the C++ type of a `kind` other than `boolean`.
template <class Visit>
auto with_number_type(Kind kind, Visit visit) {
  // NOLINTBEGIN(bugprone-branch-clone): the types differ.
  switch (kind) {
    case Kind::i8: return visit(std::int8_t{});
    case Kind::u8: return visit(std::uint8_t{});
    case Kind::i16: return visit(std::int16_t{});
    case Kind::u16: return visit(std::uint16_t{});
    case Kind::i32: return visit(std::int32_t{});
    case Kind::u32: return visit(std::uint32_t{});
    case Kind::i64: return visit(std::int64_t{});
    case Kind::u64: return visit(std::uint64_t{});
    case Kind::f32: return visit(float{});
    default: return visit(double{});
  }
  // NOLINTEND(bugprone-branch-clone)
}

template <class Visit>
auto with_type(Kind kind, Visit visit) {
  return kind == Kind::boolean ? visit(bool{}) : with_number_type(kind, visit);
}

template <class T>
constexpr Kind kind_of() {
  if (std::is_same_v<T, bool>) return Kind::boolean;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Kind::f32 : Kind::f64;
  constexpr std::array with_sign{Kind::i8, Kind::i16, Kind::i32, Kind::i64};
  constexpr std::array without{Kind::u8, Kind::u16, Kind::u32, Kind::u64};
  return (std::is_signed_v<T> ? with_sign : without)[std::countr_zero(sizeof(T))];
}

std::vector<Kind> all_kinds(bool with_double);
bool is_real(Kind kind);
bool is_integer(Kind kind);
bool is_signed_integer(Kind kind);
int width_of(Kind kind);
std::string name_of(Kind kind);

/// The unsigned integer that is as wide as a floating-point type.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// A host number. Signed integers are sign-extended to 64 bits, and all else is zero-extended.
struct Datum {
  Kind kind = Kind::boolean;
  std::uint64_t bits = 0;

  template <class T>
  static Datum of(T number) {
    if constexpr (std::is_floating_point_v<T>) {
      return {kind_of<T>(), std::bit_cast<BitsOf<T>>(number)};
    } else {
      return {kind_of<T>(), static_cast<std::uint64_t>(number)};
    }
  }

  template <class T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
    } else {
      return static_cast<T>(bits);
    }
  }
};

/// The same bits, or both NaN.
bool same(Datum a, Datum b);
std::string describe(Datum datum);

/// The values of a type at which operations tend to go wrong.
std::vector<Datum> edge_values(Kind kind);

/// The operations that have one right result.
enum class Operation : std::uint8_t {
  // clang-format off
  add, subtract, multiply, divide, remainder, negate, abs, min, max, clamp,
  bit_and, bit_or, bit_xor, bit_not, shift_left, shift_right, rotl,
  popcount, countl_zero, countr_zero, multiply_high,
  fma, floor, ceil, trunc, rint, round, fmin, fmax, copysign,
  ldexp, frexp_fraction, frexp_exponent,
  equal, not_equal, less, less_equal, greater, greater_equal, isnan, isinf, isfinite,
  // clang-format on
};

struct Signature {
  Operation operation;
  const char* name;
  int operands;
  bool gives_truth;
};

/// The operations on operands of `kind`.
std::vector<Signature> operations_on(Kind kind);

Datum evaluate(Operation operation, std::span<const Datum> operands);
Datum convert(Datum datum, Kind to);

}  // namespace conformance
