#include "core/compiler/ir/text/words.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace crosslane::ir::text {
namespace {

std::vector<Given> list_given_values() {
  std::vector<Given> given{{"local_id", Origin::local_id, Type::i32, 0}};
  const auto add_three = [&](std::string_view stem, Origin origin, Type type, std::uint32_t first) {
    for (std::uint32_t d = 0; d < 3; ++d)
      given.push_back({fmt::format("{}.{}", stem, "xyz"[d]), origin, type, first + d});
  };
  add_three("item", Origin::item, Type::i64, 0);
  add_three("group_id", Origin::group_id, Type::i64, 0);
  add_three("group_size", Origin::group_size, Type::i32, 0);
  add_three("extent", Origin::scalar_argument, Type::i64, slot::extent);
  add_three("group_count", Origin::scalar_argument, Type::i64, slot::group_count);
  add_three("first_group", Origin::scalar_argument, Type::i64, slot::first_group);
  return given;
}

/// Nothing unless all of `digits` is a T.
template <class T, class... Base>
std::optional<T> whole_number(std::string_view digits, Base... base) {
  T number{};
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base...);
  return stop == end && error == std::errc() ? std::optional(number) : std::nullopt;
}

template <class T>
std::optional<Bits> bits_of_real(Type type, std::string_view literal) {
  const std::optional<T> number = whole_number<T>(literal);
  return number ? std::optional(float_bits(type, *number)) : std::nullopt;
}

}  // namespace

const std::vector<Given>& given_values() {
  // Never destroyed, since kernels are launched from the destructors of globals too.
  static const auto& given = *new std::vector(list_given_values());
  return given;
}

std::string literal_of(Type type, Bits bits) {
  if (type == Type::boolean) return bits != 0 ? "true" : "false";
  if (!is_float(type)) return fmt::to_string(integer_value(type, bits));
  if (is_half(type) || std::isnan(float_value(type, bits)))
    return bits == bits_of_literal(type, "nan") ? "nan" : fmt::format("{:#x}", bits);
  const double number = float_value(type, bits);
  const std::string digits =
      type == Type::f32 ? fmt::to_string(static_cast<float>(number)) : fmt::to_string(number);
  return type_of_literal(digits) == Type::i64 ? digits + ".0" : digits;
}

std::optional<Bits> bits_of_literal(Type type, std::string_view literal) {
  if (type == Type::boolean) {
    if (literal != "true" && literal != "false") return std::nullopt;
    return literal == "true" ? 1 : 0;
  }
  if (literal.starts_with("0x")) {
    const std::optional<Bits> bits = whole_number<Bits>(literal.substr(2), 16);
    if (!bits || static_cast<int>(std::bit_width(*bits)) > bits_of(type)) return std::nullopt;
    return normalize(type, *bits);
  }
  if (is_half(type)) return std::nullopt;
  if (type == Type::f32) return bits_of_real<float>(type, literal);
  if (type == Type::f64) return bits_of_real<double>(type, literal);
  const std::optional<Int128> number =
      literal.starts_with('-') ? std::optional<Int128>(whole_number<std::int64_t>(literal))
                               : std::optional<Int128>(whole_number<Bits>(literal));
  if (!number || *number < lowest(type) || *number > highest(type)) return std::nullopt;
  return static_cast<Bits>(*number);
}

std::optional<Type> type_of_literal(std::string_view word) {
  if (word == "true" || word == "false") return Type::boolean;
  if (word == "nan" || word == "inf") return Type::f32;
  if (word.find_first_of("-.0123456789") != 0) return std::nullopt;
  const bool is_whole =
      word.starts_with("0x") || word.find_first_not_of("-0123456789") == word.npos;
  return is_whole ? Type::i64 : Type::f32;
}

}  // namespace crosslane::ir::text
