// Records values and variables.

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/trace/immediate.hpp"
#include "core/compiler/trace/recorder.hpp"

#include <fmt/core.h>

namespace crosslane::builder {

using trace::Recorder;
namespace immediate = trace::immediate;

int size_of(Type type) { return ir::size_of(type); }

std::string_view name_of(Type type) { return ir::name_of(type); }

Literal converted(Literal number, Type to) {
  const ir::Bits bits = ir::normalize(number.type, number.bits);
  return {to, ir::evaluate(Op::convert, to, number.type, {bits, 0, 0})};
}

bool fits(Literal number, Type type) {
  if (ir::is_float(type) || ir::is_float(number.type)) return ir::is_float(type);
  return ir::Facts::of_constant(ir::integer_value(number.type, number.bits)).fits(type);
}

std::string to_string(Literal number) {
  return ir::is_float(number.type) ? fmt::format("{}", ir::float_value(number.type, number.bits))
                                   : fmt::format("{}", ir::integer_value(number.type, number.bits));
}

Type type_of(Value value, Location where) {
  if (!Recorder::is_at_work()) return immediate::number_of(value, where).type;
  return Recorder::at(where).type_of(value);
}

std::array<std::int64_t, 2> range_of(Value value, Location where) {
  Recorder& recorder = Recorder::at(where);
  const ir::Facts& facts =
      recorder.builder().function().facts(recorder.resolve(value, Type::i64, "the value"));
  return {static_cast<std::int64_t>(facts.min), static_cast<std::int64_t>(facts.max)};
}

Value constant(Type type, Literal number, Location where) {
  if (!fits(number, type)) {
    refuse(where, fmt::format("the number {} does not fit the traced type {}; use xl::cast to "
                              "widen the other operand",
                              to_string(number), name_of(type)));
  }
  if (!Recorder::is_at_work()) return immediate::value_of(converted(number, type));
  Recorder& recorder = Recorder::at(where);
  return recorder.publish_value(
      recorder.builder().leaf(ir::Origin::constant, type, converted(number, type).bits));
}

Value apply(Op op, std::span<const Value> operands, Location where) {
  const ir::OpRow& row = ir::op_table[op];
  if (ir::has(op, ir::OpRow::retypes))
    refuse(where, fmt::format("{0} needs the result's type; call builder::{0}", row.name));
  if (operands.size() != row.arity) {
    refuse(where, fmt::format("{}: the number of operands must be {}, not {}", row.name, row.arity,
                              operands.size()));
  }
  const Type result = ir::is_comparison(op) ? Type::boolean : type_of(operands.back(), where);
  if (!Recorder::is_at_work()) return immediate::compute(op, result, operands, where);
  return Recorder::at(where).compute(op, result, operands);
}

Value apply(Op op, std::initializer_list<Value> operands, Location where) {
  return apply(op, std::span(operands), where);
}

Value convert(Value value, Type to, Location where) {
  if (!Recorder::is_at_work())
    return type_of(value, where) == to ? value
                                       : immediate::compute(Op::convert, to, {&value, 1}, where);
  Recorder& recorder = Recorder::at(where);
  return recorder.type_of(value) == to ? value : recorder.compute(Op::convert, to, {&value, 1});
}

Value bit_cast(Value value, Type to, Location where) {
  if (!Recorder::is_at_work()) return immediate::compute(Op::bit_cast, to, {&value, 1}, where);
  return Recorder::at(where).compute(Op::bit_cast, to, {&value, 1});
}

Variable declare(Value initial, Location where) {
  if (!Recorder::is_at_work()) return immediate::declare(initial, where);
  Recorder& recorder = Recorder::at(where);
  return recorder.publish<Variable>(recorder.builder().declare(recorder.resolve(initial)));
}

Value read(Variable variable, Location where) {
  if (!Recorder::is_at_work() && immediate::owns(variable)) return immediate::read(variable);
  Recorder& recorder = Recorder::at(where);
  return recorder.publish_value(recorder.builder().read(recorder.resolve(variable)));
}

void write(Variable variable, Value value, Location where) {
  Recorder& recorder = Recorder::at(where);
  const std::uint32_t target = recorder.resolve(variable);
  recorder.builder().write(target, recorder.resolve(value));
  recorder.verify_last();
}

}  // namespace crosslane::builder
