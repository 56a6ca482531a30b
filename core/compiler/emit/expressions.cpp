#include "core/compiler/emit/expressions.hpp"

#include "core/compiler/ir/evaluate.hpp"

#include <crosslane/error.hpp>

#include <crosslane/detail/lifetime.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

namespace crosslane::emit {
namespace {

using ir::Op;
using ir::Type;

/// Signed overflow is undefined in C, and small types are promoted to int.
const std::vector<Spelling<Op>>& wrapping_operators() {
  constexpr Types promoted = types(Type::i8, Type::u8, Type::i16, Type::u16, Type::i32, Type::i64);
  static const auto& table = detail::lasting(std::vector<Spelling<Op>>{
      {Op::add, promoted, "({T})(({U}){0} + ({U}){1})"},
      {Op::subtract, promoted, "({T})(({U}){0} - ({U}){1})"},
      {Op::multiply, promoted, "({T})(({U}){0} * ({U}){1})"},
      {Op::negate, promoted, "({T})-({U}){0}"},
      {Op::shift_left, promoted, "({T})(({U}){0} << {1})"},
  });
  return table;
}

const std::vector<Spelling<Op>>& c_operators() {
  static const auto& table = detail::lasting(std::vector<Spelling<Op>>{
      {Op::add, all_types, "{0} + {1}"},
      {Op::subtract, all_types, "{0} - {1}"},
      {Op::multiply, all_types, "{0} * {1}"},
      {Op::divide, all_types, "{0} / {1}"},
      {Op::fast_divide, all_types, "{0} / {1}"},
      {Op::remainder, all_types, "{0} % {1}"},
      {Op::negate, all_types, "-{0}"},
      {Op::min, all_types, "{0} < {1} ? {0} : {1}"},
      {Op::max, all_types, "{0} > {1} ? {0} : {1}"},
      {Op::bit_and, all_types, "{0} & {1}"},
      {Op::bit_or, all_types, "{0} | {1}"},
      {Op::bit_xor, all_types, "{0} ^ {1}"},
      {Op::bit_not, types(Type::boolean), "!{0}"},
      {Op::bit_not, all_types, "~{0}"},
      {Op::shift_left, all_types, "{0} << {1}"},
      {Op::shift_right, all_types, "{0} >> {1}"},
      {Op::equal, all_types, "{0} == {1}"},
      {Op::not_equal, all_types, "{0} != {1}"},
      {Op::less, all_types, "{0} < {1}"},
      {Op::less_equal, all_types, "{0} <= {1}"},
      {Op::select, all_types, "{0} ? {1} : {2}"},
      {Op::convert, all_types, "({T}){0}"},
      {Op::pack_half, all_types, "pack_half({0})"},
      {Op::unpack_half, all_types, "unpack_half({0})"},
  });
  return table;
}

const std::vector<Spelling<Op>>& c_functions() {
  static const auto& table = detail::lasting(std::vector<Spelling<Op>>{
      {Op::remainder, float_types, "fmod"}, {Op::abs, float_types, "fabs"},
      {Op::fma, float_types, "fma"},        {Op::sqrt, float_types, "sqrt"},
      {Op::floor, float_types, "floor"},    {Op::ceil, float_types, "ceil"},
      {Op::trunc, float_types, "trunc"},    {Op::round_even, float_types, "rint"},
      {Op::exp, float_types, "exp"},        {Op::exp2, float_types, "exp2"},
      {Op::log, float_types, "log"},        {Op::log2, float_types, "log2"},
      {Op::sin, float_types, "sin"},        {Op::cos, float_types, "cos"},
      {Op::tan, float_types, "tan"},        {Op::asin, float_types, "asin"},
      {Op::acos, float_types, "acos"},      {Op::atan, float_types, "atan"},
      {Op::atan2, float_types, "atan2"},    {Op::tanh, float_types, "tanh"},
      {Op::pow, float_types, "pow"},        {Op::fast_sqrt, float_types, "sqrt"},
      {Op::fast_exp, float_types, "exp"},   {Op::fast_log, float_types, "log"},
      {Op::fast_sin, float_types, "sin"},   {Op::fast_cos, float_types, "cos"},
      {Op::expm1, float_types, "expm1"},    {Op::log1p, float_types, "log1p"},
      {Op::log10, float_types, "log10"},    {Op::sinh, float_types, "sinh"},
      {Op::cosh, float_types, "cosh"},      {Op::cbrt, float_types, "cbrt"},
      {Op::erf, float_types, "erf"},        {Op::erfc, float_types, "erfc"},
      {Op::lgamma, float_types, "lgamma"},  {Op::hypot, float_types, "hypot"},
  });
  return table;
}

}  // namespace

Expressions::Expressions(const ir::Function& function, const ExpressionDialect& dialect)
    : function_(function), dialect_(dialect), element_types_(function.memories.size()) {
  ir::for_each_statement(function.body, [&](const ir::Statement& statement) {
    if (statement.is_access() && !element_types_[statement.target]) {
      element_types_[statement.target] = function.accessed_type(statement);
    }
    items_communicate_ |= ir::has(statement.kind, ir::KindRow::communicates);
  });
}

std::string Expressions::argument(std::uint32_t slot) {
  constexpr std::array fixed{"extent", "group_count", "first_group"};
  if (slot < ir::slot::first_free) return fmt::format("{}_{}", fixed[slot / 3], "xyz"[slot % 3]);
  return fmt::format("arg{}", slot - ir::slot::first_free);
}

std::string Expressions::variable(std::uint32_t index) { return fmt::format("var{}", index); }

std::string Expressions::memory(std::uint32_t index) const {
  constexpr std::array kinds{"buffer", "shared", "array", "table"};
  return fmt::format("{}{}", kinds[static_cast<std::size_t>(function_.memories[index].space)],
                     index);
}

bool Expressions::may_restrict(std::uint32_t memory) const {
  // Compilers move the accesses of a restricted pointer across barriers and fences.
  return function_.memories[memory].access == ir::Access::read || !items_communicate_;
}

std::string Expressions::table_words(std::uint32_t memory) const {
  const std::string& bytes = function_.memories[memory].contents;
  std::vector<std::uint32_t> words((bytes.size() + 3) / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return fmt::format("{{{:#x}}}", fmt::join(words, ", "));
}

std::string Expressions::float_literal(Type type, std::uint64_t bits) const {
  const double number = ir::float_value(type, bits);
  const bool is_single = type == Type::f32;
  const bool is_normal =
      is_single ? std::isnormal(static_cast<float>(number)) : std::isnormal(number);
  if (number != 0 && !is_normal) {
    return spell(find_spelling(dialect_.operations, Op::bit_cast, type), type,
                 {literal(ir::unsigned_of_size(ir::size_of(type)), bits)});
  }
  // The shortest digits that read back to the same bits, whatever the locale.
  std::string text = is_single && !dialect_.reads_floats_as_doubles
                         ? fmt::format("{}", static_cast<float>(number))
                         : fmt::format("{}", number);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  text += is_single ? "f" : dialect_.double_suffix;
  return std::signbit(number) ? '(' + text + ')' : text;
}

std::string Expressions::literal(Type type, std::uint64_t bits) const {
  if (type == Type::boolean) return bits != 0 ? "true" : "false";
  if (ir::is_float(type)) return float_literal(type, bits);
  const ir::Int128 number = ir::integer_value(type, bits);
  const std::string suffix = fmt::format("{}{}", type == Type::u32 || type == Type::u64 ? "u" : "",
                                         ir::size_of(type) == 8 ? dialect_.long_suffix : "");
  if (number >= 0) return fmt::format("{}{}", number, suffix);
  // The least value has no positive counterpart to negate.
  return number == ir::lowest(type) ? fmt::format("({}{} - 1)", number + 1, suffix)
                                    : fmt::format("({}{})", number, suffix);
}

std::string Expressions::value(ir::Id id) const {
  const ir::ValueInfo& info = function_.values[id];
  switch (info.origin) {
    case ir::Origin::constant: return literal(info.type, info.payload);
    case ir::Origin::scalar_argument: return argument(static_cast<std::uint32_t>(info.payload));
    case ir::Origin::item: return fmt::format("item_{}", "xyz"[info.payload]);
    case ir::Origin::local_id: return std::string(dialect_.local_id);
    case ir::Origin::group_id:
      return fmt::format(fmt::runtime(dialect_.group_id), info.payload, "xyz"[info.payload]);
    default: return fmt::format("v{}", id);
  }
}

std::vector<std::string> Expressions::operands(const ir::Statement& statement) const {
  std::vector<std::string> names;
  names.reserve(statement.operands.size());
  for (const ir::Id operand : statement.operands) names.push_back(value(operand));
  return names;
}

std::string Expressions::spell(std::string_view pattern, Type result,
                               std::vector<std::string> operands) const {
  if (pattern.empty())
    throw InternalError(fmt::format("the dialect lacks an operation on {}", ir::name_of(result)));
  operands.resize(3);
  return fmt::format(
      fmt::runtime(pattern), operands[0], operands[1], operands[2], fmt::arg("T", type(result)),
      fmt::arg("U", type(ir::size_of(result) == 8 ? Type::u64 : Type::u32)),
      fmt::arg("N", ir::bits_of(result)), fmt::arg("f", result == Type::f32 ? "f" : ""));
}

std::string Expressions::computation(const ir::Statement& statement,
                                     const std::vector<std::string>& operands) const {
  const ir::ValueInfo& result = function_.values[statement.results[0]];
  std::string_view pattern = find_spelling(dialect_.operations, statement.op, result.type);
  const std::string_view function = find_spelling(c_functions(), statement.op, result.type);
  if (pattern.empty() && !function.empty()) {
    const std::string name = spell(dialect_.math_function, result.type, {std::string(function)});
    return fmt::format("{}({})", name, fmt::join(operands, ", "));
  }
  if (pattern.empty() && !result.facts.exact)
    pattern = find_spelling(wrapping_operators(), statement.op, result.type);
  if (pattern.empty()) pattern = find_spelling(c_operators(), statement.op, result.type);
  return spell(pattern, result.type, operands);
}

std::string Expressions::atomic(const ir::Statement& statement,
                                const std::vector<std::string>& operands) const {
  const Type element = function_.accessed_type(statement);
  return spell(find_spelling(dialect_.atomics, statement.atomic, element), element, operands);
}

std::string Expressions::loop_head(const ir::Statement& loop,
                                   const std::vector<std::string>& bounds) const {
  const ir::Id counter = loop.results[0];
  return fmt::format("for ({0} {1} = {2}; {1} {3} {4}; {1} += {5})", type_of(counter),
                     value(counter), bounds[0], function_.counts_down(loop) ? '>' : '<', bounds[1],
                     bounds[2]);
}

}  // namespace crosslane::emit
