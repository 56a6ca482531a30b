#pragma once

// The vocabulary that the kernel language shares with the IR. Not for use by programs.

#include <crosslane/half.hpp>
#include <crosslane/location.hpp>

#include <cstdint>
#include <type_traits>

namespace crosslane {

/// `bool`, an integer of 8 to 64 bits, `float` or `double`.
template <class T>
concept Scalar = std::is_arithmetic_v<T> && !std::is_same_v<T, long double> && sizeof(T) <= 8;

template <class T>
concept Integer = Scalar<T> && std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <class T>
concept Real = Scalar<T> && std::is_floating_point_v<T>;

template <class T>
concept Number = Integer<T> || Real<T>;

namespace detail {

/// What a struct is made of in the end.
template <class T>
concept Leaf = Scalar<T> || Real16<T>;

template <class T>
concept NumberOrReal16 = Number<T> || Real16<T>;

enum class Type : std::uint8_t {
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f32,
  f64,
  f16,
  bf16
};

template <Leaf T>
inline constexpr Type type_of = [] {
  constexpr bool is_signed = std::is_signed_v<T>;
  if (std::is_same_v<T, bool>) return Type::boolean;
  if (Real16<T>) return std::is_same_v<T, half> ? Type::f16 : Type::bf16;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::f32 : Type::f64;
  if (sizeof(T) == 1) return is_signed ? Type::i8 : Type::u8;
  if (sizeof(T) == 2) return is_signed ? Type::i16 : Type::u16;
  if (sizeof(T) == 4) return is_signed ? Type::i32 : Type::u32;
  return is_signed ? Type::i64 : Type::u64;
}();

/// Operations whose result depends on their operands alone.
enum class Op : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  negate,
  abs,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  shift_left,
  shift_right,
  popcount,
  count_leading_zeros,
  multiply_high,
  equal,
  not_equal,
  less,
  less_equal,
  select,
  convert,
  bit_cast,
  pack_half,
  unpack_half,
  fma,
  sqrt,
  rsqrt,
  floor,
  ceil,
  trunc,
  round_even,
  exp,
  exp2,
  log,
  log2,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  atan2,
  tanh,
  pow,
  expm1,
  log1p,
  log10,
  sinh,
  cosh,
  cbrt,
  erf,
  erfc,
  lgamma,
  hypot,
  fast_divide,
  fast_sqrt,
  fast_rsqrt,
  rsqrt_estimate,
  fast_exp,
  fast_log,
  fast_sin,
  fast_cos,
};

enum class AtomicOp : std::uint8_t {
  load,
  store,
  exchange,
  compare_exchange,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
};

enum class Access : std::uint8_t { read, write, read_write };

}  // namespace detail

/// What an atomic operation orders besides itself, as in `std::memory_order`.
enum class Order : std::uint8_t { relaxed, acquire, release, acquire_release };

/// The items that an atomic operation or a fence synchronises with.
enum class Scope : std::uint8_t { group, device };

}  // namespace crosslane
