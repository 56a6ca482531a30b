#include "tests/conformance/random/program.hpp"

namespace conformance {
namespace {

std::string slot_name(int slot) {
  constexpr std::array given{"item", "argument", "local", "group"};
  return slot < given_slots ? given[slot] : "v" + std::to_string(slot);
}

std::string array_name(int array) {
  constexpr std::array spaces{"in_", "out_", "private_"};
  return spaces[array / number_kinds] + name_of(kind_of_array(array));
}

std::string callee(const Expression& expression) {
  if (expression.form == Expression::Form::load) return array_name(expression.slot);
  if (expression.form == Expression::Form::select) return "select";
  if (expression.form == Expression::Form::operation) {
    for (const Signature& signature : operations_on(expression.operands.front().kind)) {
      if (signature.operation == expression.operation) return signature.name;
    }
  }
  return name_of(expression.kind);
}

std::string spelled(const std::vector<Expression>& expressions) {
  std::string text;
  for (const Expression& expression : expressions) {
    if (!text.empty()) text += ", ";
    if (expression.form == Expression::Form::literal) {
      text += describe(expression.literal) + "_" + name_of(expression.kind);
    } else if (expression.form == Expression::Form::named) {
      text += slot_name(expression.slot);
    } else {
      text += callee(expression) + "(" + spelled(expression.operands) + ")";
    }
  }
  return text;
}

std::string spelled(const Block& block, const std::string& indent) {
  using Form = Statement::Form;
  constexpr std::array forms{"let",      "declare", "assign", "swap",   "store",    "tally",
                             "if",       "for",     "while",  "break",  "continue", "return",
                             "exchange", "shuffle", "ballot", "reduce", "scan"};
  std::string text;
  for (const Statement& statement : block) {
    text += indent + forms[static_cast<int>(statement.form)] + " ";
    if (statement.form == Form::store || statement.form == Form::tally) {
      text += array_name(statement.slot) + ": ";
    } else if (statement.slot != 0) {
      text += slot_name(statement.slot) + ": ";
    }
    text += spelled(statement.operands);
    if (statement.form == Form::counted) text += " by " + std::to_string(statement.step);
    if (statement.form == Form::swap) text += " in way " + std::to_string(statement.way);
    text += "\n" + spelled(statement.body, indent + "  ");
    if (statement.otherwise.empty()) continue;
    text += indent + "else\n" + spelled(statement.otherwise, indent + "  ");
  }
  return text;
}

}  // namespace

std::string listing(const Program& program) {
  return std::to_string(program.items) + " items, group size " +
         std::to_string(program.group_size) + ", views offset by " +
         std::to_string(program.misalignment) + ", argument " + std::to_string(program.argument) +
         (program.has_halves ? ", half in i16 and bfloat16 in u16\n" : "\n") +
         spelled(program.body, "  ");
}

}  // namespace conformance
