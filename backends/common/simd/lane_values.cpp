#include "backends/common/simd/lane_values.hpp"

#include "backends/common/simd/prelude.hpp"
#include "core/compiler/passes/choices.hpp"

#include <crosslane/detail/lifetime.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace crosslane::simd {
namespace {

using ir::Op;
using ir::Type;

/// What whole vectors can do; {T} is a vector type here. The rest goes lane by lane.
const std::vector<emit::Spelling<Op>>& vector_operations() {
  using emit::all_types;
  using emit::float_types;
  constexpr emit::Types integer_types = all_types & ~float_types;
  static const auto& table = detail::lasting(std::vector<emit::Spelling<Op>>{
      {Op::add, all_types, "{0} + {1}"},
      {Op::subtract, all_types, "{0} - {1}"},
      {Op::multiply, all_types, "{0} * {1}"},
      {Op::multiply_high, emit::types(Type::u32), "multiply_high({0}, {1})"},
      {Op::divide, all_types, "{0} / {1}"},
      {Op::fast_divide, all_types, "{0} / {1}"},
      {Op::remainder, integer_types, "{0} % {1}"},
      {Op::negate, all_types, "-{0}"},
      {Op::abs, emit::types(Type::f32), "({T})((vi32){0} & 0x7fffffff)"},
      {Op::abs, emit::types(Type::f64), "({T})((vi64){0} & 0x7fffffffffffffff)"},
      {Op::min, all_types, "{0} < {1} ? {0} : {1}"},
      {Op::max, all_types, "{0} > {1} ? {0} : {1}"},
      {Op::bit_and, all_types, "{0} & {1}"},
      {Op::bit_or, all_types, "{0} | {1}"},
      {Op::bit_xor, all_types, "{0} ^ {1}"},
      {Op::bit_not, all_types, "~{0}"},
      {Op::shift_left, all_types, "{0} << {1}"},
      {Op::shift_right, all_types, "{0} >> {1}"},
      {Op::select, all_types, "blend({0}, {1}, {2})"},
      {Op::convert, all_types, "__builtin_convertvector({0}, {T})"},
      {Op::bit_cast, all_types, "({T}){0}"},
      {Op::pack_half, all_types, "pack_half({0})"},
      {Op::unpack_half, all_types, "unpack_half({0})"},
      {Op::fma, all_types, "fused({0}, {1}, {2})"},
      {Op::sqrt, all_types, "square_root({0})"},
      {Op::fast_sqrt, all_types, "square_root({0})"},
      {Op::rsqrt, all_types, "1 / square_root({0})"},
      {Op::fast_rsqrt, all_types, "fast_rsqrt({0})"},
      {Op::rsqrt_estimate, all_types, "rsqrt_estimate({0})"},
  });
  return table;
}

/// Brings a result in lanes of 32 bits back into the range of its small type.
std::string wrapped_to(Type type, const std::string& lanes) {
  if (!ir::is_integer(type) || ir::size_of(type) >= 4) return lanes;
  if (!ir::is_signed(type)) return fmt::format("({}) & {}", lanes, ir::highest(type));
  return fmt::format("({0}) << {1} >> {1}", lanes, 32 - ir::bits_of(type));
}

std::string_view symbol_of(Op comparison) {
  if (comparison == Op::equal) return "==";
  if (comparison == Op::not_equal) return "!=";
  return comparison == Op::less ? "<" : "<=";
}

}  // namespace

LaneValues::LaneValues(const ir::Function& function, int vector_bytes)
    : function_(function),
      scalars_(function, scalar_dialect()),
      lanes_(passes::chosen(function, passes::Choice::lanes) == 1 ? 1 : vector_bytes / lane_bytes_),
      variance_(ir::analyse_lanes(function, lanes_)) {
  // Compilers handle vectors wider than a register badly.
  if (!has_varying_long()) return;
  lane_bytes_ = 8;
  lanes_ = vector_bytes / lane_bytes_;
  variance_ = ir::analyse_lanes(function, lanes_);
}

bool LaneValues::has_varying_long() const {
  const auto is_long = [&](ir::Id value) { return ir::size_of(function_.type(value)) == 8; };
  return ir::any_statement(function_.body, [&](const ir::Statement& statement) {
    if (statement.kind == ir::Kind::store)
      return is_long(statement.operands[1]) && !shape(statement.operands[0]).uniform();
    return std::ranges::any_of(
        statement.results, [&](ir::Id value) { return is_long(value) && shape(value).varying; });
  });
}

std::string LaneValues::vector_type(Type type) const {
  if (type == Type::boolean) return "mask";
  return fmt::format("v{}", scalars_.type(ir::size_of(type) < 4 ? Type::i32 : type));
}

std::string LaneValues::held_type(ir::Id value) const {
  return shape(value).varying ? vector_type(function_.type(value))
                              : std::string(scalars_.type_of(value));
}

std::string LaneValues::variable_type(std::uint32_t variable) const {
  const Type type = function_.variables[variable];
  return variance_.variables[variable].varying ? vector_type(type)
                                               : std::string(scalars_.type(type));
}

std::string LaneValues::text_of(const Name& held) const {
  return held.is_variable ? emit::Expressions::variable(held.id) : name(held.id);
}

std::string LaneValues::type_of(const Name& held) const {
  return held.is_variable ? variable_type(held.id) : held_type(held.id);
}

std::string LaneValues::vector(ir::Id value) const {
  const Type type = function_.type(value);
  if (shape(value).varying) return name(value);
  if (!shape(value).uniform())
    return fmt::format("ramp<{}>({}, {})", vector_type(type), name(value), shape(value).stride);
  return fmt::format("splat<{}>({}{})", vector_type(type), type == Type::boolean ? "-(i32)" : "",
                     name(value));
}

std::string LaneValues::lane(ir::Id value, std::string_view index) const {
  if (shape(value).varying) return fmt::format("{}[{}]", name(value), index);
  if (shape(value).uniform()) return name(value);
  return fmt::format("({0})({1} + ({0})({2} * {3}))", scalars_.type_of(value), name(value), index,
                     shape(value).stride);
}

std::string LaneValues::comparison(ir::Id a, std::string_view symbol, ir::Id b) const {
  std::string whole = fmt::format("truth({} {} {})", vector(a), symbol, vector(b));
  if (function_.type(a) != Type::i64 || lane_bytes_ == 8) return whole;
  // Neither varies here, and positions of 64 bits are nearly always small.
  return fmt::format(
      "(is_small({0}) && is_small({1}) ? truth(ramp<vi32>({0}, {2}) {4} ramp<vi32>({1}, {3})) : "
      "{5})",
      name(a), name(b), shape(a).stride, shape(b).stride, symbol, whole);
}

std::string LaneValues::lane_by_lane(const ir::Statement& statement) const {
  const ir::Id result = statement.results[0];
  std::vector<std::string> lanes;
  for (int k = 0; k < lanes_; ++k) {
    std::vector<std::string> operands;
    operands.reserve(statement.operands.size());
    for (const ir::Id operand : statement.operands)
      operands.push_back(lane(operand, std::to_string(k)));
    lanes.push_back(fmt::format("({})({})", scalars_.type_of(result),
                                scalars_.computation(statement, operands)));
  }
  return fmt::format("{}{{{}}}", held_type(result), fmt::join(lanes, ", "));
}

std::string LaneValues::vector_computation(const ir::Statement& statement,
                                           std::string_view mask) const {
  const Op op = statement.op;
  const ir::ValueInfo& result = function_.values[statement.results[0]];
  const ir::Id first = statement.operands[0];
  std::string_view pattern = emit::find_spelling(vector_operations(), op, result.type);
  if (pattern.empty()) return lane_by_lane(statement);

  std::array<std::string, 3> operands;
  std::ranges::transform(statement.operands, operands.begin(),
                         [&](ir::Id value) { return vector(value); });
  const bool may_trap = (op == Op::divide || op == Op::remainder) && ir::is_integer(result.type) &&
                        !shape(statement.operands[1]).uniform();
  const bool divides_by_number = !may_trap && function_.integer_constant(statement.operands.back());
  if ((op == Op::divide || op == Op::remainder) && result.type == Type::i32 && !divides_by_number) {
    pattern = op == Op::divide ? "quotient({0}, {1})" : "{0} - quotient({0}, {1}) * {1}";
  } else if (may_trap && !mask.empty()) {
    operands[1] =
        fmt::format("blend({}, {}, splat<{}>(1))", mask, operands[1], vector_type(result.type));
  } else if (op == Op::select && shape(first).uniform()) {
    operands[0] = name(first);
    pattern = "{0} ? {1} : {2}";
  } else if (op == Op::convert && ir::is_float(result.type) &&
             ir::is_integer(function_.type(first)) && function_.facts(first).fits(Type::i32)) {
    // The only conversion to float that every CPU has.
    operands[0] = fmt::format("__builtin_convertvector({}, vi32)", operands[0]);
  }
  const std::string lanes = fmt::format(fmt::runtime(pattern), operands[0], operands[1],
                                        operands[2], fmt::arg("T", vector_type(result.type)));
  return result.facts.exact || op == Op::select ? lanes : wrapped_to(result.type, lanes);
}

std::string LaneValues::computation(const ir::Statement& statement, std::string_view mask) const {
  if (!shape(statement.results[0]).varying)
    return scalars_.computation(statement, scalars_.operands(statement));
  if (!ir::is_comparison(statement.op)) return vector_computation(statement, mask);
  return comparison(statement.operands[0], symbol_of(statement.op), statement.operands[1]);
}

}  // namespace crosslane::simd
