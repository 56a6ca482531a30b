#pragma once

#include <crosslane/detail/types.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace crosslane::ir {

using detail::Access;
using detail::AtomicOp;
using detail::Op;
using detail::Type;

/// Holds every value of every integer type.
__extension__ using Int128 = __int128;

inline constexpr std::size_t type_count = 11;

constexpr int size_of(Type type) {
  constexpr std::array<int, type_count> sizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes[static_cast<std::size_t>(type)];
}

constexpr std::string_view name_of(Type type) {
  constexpr std::array<std::string_view, type_count> names{
      "bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
  return names[static_cast<std::size_t>(type)];
}

constexpr int bits_of(Type type) { return 8 * size_of(type); }
constexpr bool is_float(Type type) { return type == Type::f32 || type == Type::f64; }
constexpr bool is_integer(Type type) { return type != Type::boolean && !is_float(type); }

constexpr bool is_signed(Type type) {
  return type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
}

constexpr Type unsigned_of_size(int bytes) {
  if (bytes <= 2) return bytes == 1 ? Type::u8 : Type::u16;
  return bytes == 4 ? Type::u32 : Type::u64;
}

/// The least value of an integer type or of bool.
constexpr Int128 lowest(Type type) {
  return is_signed(type) ? -(Int128{1} << (bits_of(type) - 1)) : 0;
}

/// The greatest value of an integer type or of bool.
constexpr Int128 highest(Type type) {
  if (type == Type::boolean) return 1;
  return (Int128{1} << (bits_of(type) - (is_signed(type) ? 1 : 0))) - 1;
}

/// A value of any type travels as 64 bits: sign-extended if signed, else zero-extended.
constexpr std::uint64_t normalize(Type type, std::uint64_t bits) {
  if (type == Type::boolean) return bits & 1U;
  const int spare = 64 - bits_of(type);
  if (!is_signed(type)) return bits << spare >> spare;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare);
}

/// The number that normalised bits of an integer type stand for.
constexpr Int128 integer_value(Type type, std::uint64_t bits) {
  return is_signed(type) ? Int128{static_cast<std::int64_t>(bits)} : Int128{bits};
}

constexpr bool is_comparison(Op op) {
  return op == Op::equal || op == Op::not_equal || op == Op::less || op == Op::less_equal;
}

}  // namespace crosslane::ir
