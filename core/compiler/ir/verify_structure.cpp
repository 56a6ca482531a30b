#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/ir/verify.hpp"

#include <algorithm>

namespace crosslane::ir {
namespace {

std::size_t operand_count(Op op) {
  if (op == Op::select || op == Op::fma) return 3;
  constexpr std::array binary{Op::add,       Op::subtract,    Op::multiply,      Op::divide,
                              Op::remainder, Op::min,         Op::max,           Op::bit_and,
                              Op::bit_or,    Op::bit_xor,     Op::shift_left,    Op::atan2,
                              Op::pow,       Op::shift_right, Op::multiply_high, Op::fast_divide};
  return is_comparison(op) || std::ranges::count(binary, op) != 0 ? 2 : 1;
}

bool is_defined_for(Op op, Type type) {
  if (op >= Op::fma) return is_float(type);
  if (op >= Op::bit_and && op <= Op::bit_not) return !is_float(type);
  if (op >= Op::shift_left && op <= Op::multiply_high) return is_integer(type);
  return type != Type::boolean || op == Op::equal || op == Op::not_equal;
}

class StructureVerifier {
 public:
  explicit StructureVerifier(const Function& function)
      : function_(function),
        visible_(function.values.size()),
        declared_(function.variables.size()) {}

  void verify(const Region& region) {
    for (const Statement& statement : region) verify(statement);
    for (const Statement& statement : region) {
      for (const Id result : statement.results) visible_[result] = false;
      if (statement.kind == Kind::declare) declared_[statement.target] = false;
    }
  }

 private:
  static void require(bool holds, const Statement& statement, std::string_view what) {
    if (!holds)
      throw InternalError(to_string(statement.where).append(": malformed IR: ").append(what));
  }

  [[nodiscard]] bool all_are(std::span<const Id> values, Type type) const {
    return std::ranges::all_of(values, [&](Id value) { return function_.type(value) == type; });
  }

  [[nodiscard]] bool is_available(Id value) const {
    if (value >= function_.values.size()) return false;
    const Origin origin = function_.values[value].origin;
    if (origin == Origin::item) return !function_.group;
    if (origin == Origin::local_id || origin == Origin::group_id)
      return function_.group.has_value();
    return function_.values[value].is_leaf() || visible_[value];
  }

  [[nodiscard]] bool is_sound_computation(const Statement& statement) const {
    const std::span<const Id> operands = statement.operands;
    if (operands.size() != operand_count(statement.op) || statement.results.size() != 1)
      return false;
    const Type first = function_.type(operands[0]);
    const Type result = function_.type(statement.results[0]);
    switch (statement.op) {
      case Op::convert: return true;
      case Op::bit_cast: return size_of(first) == size_of(result);
      case Op::select: return first == Type::boolean && all_are(operands.subspan(1), result);
      default:
        return all_are(operands, first) && is_defined_for(statement.op, first) &&
               result == (is_comparison(statement.op) ? Type::boolean : first);
    }
  }

  void verify_access(const Statement& statement) const {
    require(statement.target < function_.memories.size(), statement, "no such memory");
    const Access access = function_.memories[statement.target].access;
    const Access needed = statement.kind == Kind::load ? Access::read : Access::write;
    require(access == Access::read_write || (access == needed && statement.kind != Kind::atomic),
            statement, "an access that the memory does not allow");
    const Type index = function_.type(statement.operands[0]);
    const Type element = function_.accessed_type(statement);
    require((index == Type::i32 || index == Type::i64) && element != Type::boolean &&
                all_are(std::span(statement.operands).subspan(1), element) &&
                all_are(statement.results, element),
            statement, "the types of an access");
  }

  void verify_variable(const Statement& statement) {
    require(statement.target < declared_.size(), statement, "no such variable");
    require(declared_[statement.target] != (statement.kind == Kind::declare), statement,
            "a variable outside its region");
    declared_[statement.target] = true;
    const Type type = function_.variables[statement.target];
    require(all_are(statement.operands, type) && all_are(statement.results, type), statement,
            "the type of a variable");
  }

  void verify_kind(const Statement& statement) {
    switch (statement.kind) {
      case Kind::compute:
        return require(is_sound_computation(statement), statement, "the types of an operation");
      case Kind::declare:
      case Kind::read:
      case Kind::write: return verify_variable(statement);
      case Kind::load:
      case Kind::store:
      case Kind::atomic: return verify_access(statement);
      case Kind::branch:
        return require(all_are(statement.operands, Type::boolean), statement, "a condition's type");
      case Kind::counted_loop:
        return require(all_are(statement.operands, function_.type(statement.results[0])), statement,
                       "the types of a loop's bounds");
      case Kind::break_loop:
      case Kind::continue_loop: return require(loops_ > 0, statement, "a jump outside a loop");
      default:
        return require(!statement.is_collective() || function_.group, statement,
                       "a collective without a group");
    }
  }

  void verify(const Statement& statement) {
    require(std::ranges::all_of(statement.operands, [&](Id id) { return is_available(id); }),
            statement, "a value outside its region");
    verify_kind(statement);
    for (const Id result : statement.results) visible_[result] = true;
    loops_ += statement.is_loop() ? 1 : 0;
    for (const Region& region : statement.regions) verify(region);
    loops_ -= statement.is_loop() ? 1 : 0;
    if (statement.kind == Kind::counted_loop) visible_[statement.results[0]] = false;
  }

  const Function& function_;
  std::vector<bool> visible_;
  std::vector<bool> declared_;
  int loops_ = 0;
};

}  // namespace

void verify_structure(const Function& function) {
  StructureVerifier(function).verify(function.body);
}

}  // namespace crosslane::ir
