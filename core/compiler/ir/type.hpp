#pragma once

#include "core/compiler/ir/table.hpp"

#include <crosslane/detail/types.hpp>

#include <cstdint>

namespace crosslane::ir {

using detail::Access;
using detail::AtomicOp;
using detail::Op;
using detail::Type;

/// Holds every value of every integer type.
__extension__ using Int128 = __int128;

enum class Family : std::uint8_t { truth, signed_integer, unsigned_integer, real };

struct TypeRow {
  Type key{};
  std::string_view name;
  int bytes = 0;
  Family family{};
};

inline constexpr auto type_table = table_of<TypeRow>({
    {Type::boolean, "bool", 1, Family::truth},
    {Type::i8, "i8", 1, Family::signed_integer},
    {Type::u8, "u8", 1, Family::unsigned_integer},
    {Type::i16, "i16", 2, Family::signed_integer},
    {Type::u16, "u16", 2, Family::unsigned_integer},
    {Type::i32, "i32", 4, Family::signed_integer},
    {Type::u32, "u32", 4, Family::unsigned_integer},
    {Type::i64, "i64", 8, Family::signed_integer},
    {Type::u64, "u64", 8, Family::unsigned_integer},
    {Type::f16, "f16", 2, Family::real},
    {Type::bf16, "bf16", 2, Family::real},
    {Type::f32, "f32", 4, Family::real},
    {Type::f64, "f64", 8, Family::real},
});

inline constexpr std::size_t type_count = type_table.rows.size();

constexpr std::string_view name_of(Type type) { return type_table[type].name; }
constexpr int size_of(Type type) { return type_table[type].bytes; }
constexpr int bits_of(Type type) { return 8 * size_of(type); }
constexpr bool is_float(Type type) { return type_table[type].family == Family::real; }
constexpr bool is_half(Type type) { return is_float(type) && size_of(type) == 2; }
constexpr bool is_integer(Type type) { return type != Type::boolean && !is_float(type); }
constexpr bool is_signed(Type type) { return type_table[type].family == Family::signed_integer; }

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

}  // namespace crosslane::ir
