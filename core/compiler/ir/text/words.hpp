#pragma once

// What the printer and the parser must spell alike, besides the names in operations.hpp.

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/ir/function.hpp"

namespace crosslane::ir::text {

template <class Key>
struct Word {
  Key key{};
  std::string_view name;
};

inline constexpr auto space_words = table_of<Word<Space>>({{Space::global, "buffer"},
                                                           {Space::shared, "shared"},
                                                           {Space::per_item, "private"},
                                                           {Space::constant, "table"}});

inline constexpr auto access_words = table_of<Word<Access>>(
    {{Access::read, "read"}, {Access::write, "write"}, {Access::read_write, "read_write"}});

inline constexpr auto role_words =
    table_of<Word<Role>>({{Role::user, "scalar"}, {Role::size, "size"}, {Role::pitch, "pitch"}});

inline constexpr auto order_words =
    table_of<Word<Order>>({{Order::relaxed, "relaxed"},
                           {Order::acquire, "acquire"},
                           {Order::release, "release"},
                           {Order::acquire_release, "acquire_release"}});

inline constexpr auto scope_words =
    table_of<Word<Scope>>({{Scope::group, "group"}, {Scope::device, "device"}});

/// A leaf that every kernel knows by name.
struct Given {
  std::string name;
  Origin origin;
  Type type;
  std::uint32_t payload;
};

const std::vector<Given>& given_values();

/// A constant without its type. What has no decimal form, such as a NaN's payload, is written as
/// its bits in hexadecimal.
std::string literal_of(Type type, Bits bits);

/// Nothing unless `literal` is a constant of this type.
std::optional<Bits> bits_of_literal(Type type, std::string_view literal);

/// The type that a literal has if nothing around it gives one: bool, i64 or f32. Nothing for a
/// name.
std::optional<Type> type_of_literal(std::string_view word);

}  // namespace crosslane::ir::text
