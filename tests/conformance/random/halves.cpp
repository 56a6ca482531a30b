// Turns a finished program into one with halves, so that each seed keeps its kernel without them.

#include <utility>

#include "tests/conformance/random/expressions.hpp"

namespace conformance {
namespace {

void load_floats(Expression& expression, bool is_cast) {
  for (Expression& operand : expression.operands)
    load_floats(operand, expression.form == Expression::Form::cast);
  if (expression.form != Expression::Form::load || !holds_16_bits(expression.slot)) return;
  const Kind wanted = std::exchange(expression.kind, Kind::f32);
  if (!is_cast) expression = cast_to(wanted, expression);
}

void load_and_store_floats(Block& block) {
  for (Statement& statement : block) {
    for (Expression& operand : statement.operands) load_floats(operand, false);
    load_and_store_floats(statement.body);
    load_and_store_floats(statement.otherwise);
    if (statement.form != Statement::Form::store || !holds_16_bits(statement.slot)) continue;
    // What was cast to the integer has more to round.
    Expression& value = statement.operands[1];
    value = cast_to(Kind::f32, value.form == Expression::Form::cast ? value.operands[0] : value);
  }
}

}  // namespace

Program with_halves(Program program) {
  program.has_halves = true;
  load_and_store_floats(program.body);
  return program;
}

}  // namespace conformance
