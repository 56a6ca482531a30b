#include "core/compiler/ir/builder.hpp"

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/ir/fold.hpp"

#include <algorithm>

namespace crosslane::ir {

Builder::Builder(Signature signature, Mode mode)
    : function_{std::move(signature)}, mode_(mode), where_(function_.where), open_(1) {}

Function Builder::finish() && {
  function_.body = std::move(open_.front().statements);
  return std::move(function_);
}

Id Builder::new_value(ValueInfo info) {
  function_.values.push_back(info);
  return static_cast<Id>(function_.values.size() - 1);
}

Facts Builder::leaf_facts(Origin origin, Type type, std::uint64_t payload) const {
  const GroupShape group = function_.group.value_or(GroupShape{});
  switch (origin) {
    case Origin::constant:
      return is_float(type) ? Facts{} : Facts::of_constant(integer_value(type, payload));
    case Origin::scalar_argument: return function_.scalars[payload].facts;
    case Origin::local_id: return {0, group.sized_at_launch ? INT32_MAX : group.items() - 1};
    case Origin::group_size: return {1, INT32_MAX};
    case Origin::group_id: return {0, function_.position_limit / group.covers[payload]};
    default: return {0, function_.position_limit - 1};
  }
}

Id Builder::leaf(Origin origin, Type type, std::uint64_t payload) {
  const auto [entry, is_new] = leaves_.try_emplace({origin, type, payload});
  if (is_new) {
    entry->second = new_value({.type = type,
                               .origin = origin,
                               .payload = payload,
                               .facts = leaf_facts(origin, type, payload)});
  }
  return entry->second;
}

Id Builder::integer(Type type, Int128 number) {
  return leaf(Origin::constant, type, normalize(type, static_cast<std::uint64_t>(number)));
}

Id Builder::real(Type type, double number) {
  return leaf(Origin::constant, type, float_bits(type, number));
}

Id Builder::argument(std::uint32_t slot) {
  const ScalarArgument& scalar = function_.scalars[slot];
  const bool is_known = is_integer(scalar.type) && scalar.facts.min == scalar.facts.max;
  return is_known ? integer(scalar.type, scalar.facts.min)
                  : leaf(Origin::scalar_argument, scalar.type, slot);
}

Id Builder::group_index(std::uint32_t dimension) {
  const Id in_dispatch = leaf(Origin::group_id, Type::i64, dimension);
  return binary(Op::add, in_dispatch, argument(slot::first_group + dimension));
}

Id Builder::amount(const Amount& amount) {
  return amount.slot ? argument(*amount.slot) : integer(Type::i64, amount.fixed);
}

Id Builder::group_size(std::uint32_t dimension, Type type) {
  const GroupShape group = function_.group.value_or(GroupShape{});
  return group.sized_at_launch ? convert(leaf(Origin::group_size, Type::i32, dimension), type)
                               : integer(type, group.size[dimension]);
}

Id Builder::local_index(std::uint32_t dimension) {
  const GroupShape group = function_.group.value_or(GroupShape{});
  if (!group.sized_at_launch && group.size[dimension] == 1) return integer(Type::i32, 0);
  Id index = local_id();
  for (std::uint32_t inner = 0; inner < dimension; ++inner) {
    index = binary(Op::divide, index, group_size(inner));
  }
  return binary(Op::remainder, index, group_size(dimension));
}

Id Builder::global_index(std::uint32_t dimension) {
  const Id group = group_index(dimension);
  const Id first = binary(Op::multiply, group, group_size(dimension, Type::i64));
  return binary(Op::add, first, convert(local_index(dimension), Type::i64));
}

Facts Builder::result_facts(Op op, Type result, const std::vector<Id>& operands) const {
  std::array<Facts, 3> facts;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (is_float(result) || is_float(type(operands[i]))) return Facts::any(result);
    facts[i] = function_.facts(operands[i]);
  }
  return derive_facts(op, result, std::span(facts).first(operands.size()));
}

Id Builder::compute(Op op, Type result, std::vector<Id> operands) {
  if (op == Op::convert && type(operands[0]) == result) return operands[0];
  ValueInfo info{.type = result,
                 .origin = Origin::computed,
                 .op = op,
                 .facts = result_facts(op, result, operands)};
  std::ranges::copy(operands, info.operands.begin());
  if (mode_ == Mode::simplifying) {
    if (const auto simpler = fold(*this, info, operands.size())) return *simpler;
    const Computation computation{op, result, operands};
    for (const OpenRegion& outer : open_) {
      const auto known = outer.computed.find(computation);
      if (known != outer.computed.end()) return known->second;
    }
    open_.back().computed.emplace(computation, function_.values.size());
  }
  const Id value = new_value(info);
  append({.kind = Kind::compute, .operands = std::move(operands), .results = {value}, .op = op});
  return value;
}

Id Builder::binary(Op op, Id a, Id b) {
  return compute(op, is_comparison(op) ? Type::boolean : type(a), {a, b});
}

int Builder::open_loops() const {
  return static_cast<int>(
      std::count_if(open_.begin(), open_.end() - 1,
                    [](const OpenRegion& outer) { return outer.statements.back().is_loop(); }));
}

std::uint32_t Builder::add_memory(Memory memory) {
  memory.loops_around = open_loops();
  function_.memories.push_back(std::move(memory));
  return static_cast<std::uint32_t>(function_.memories.size() - 1);
}

std::uint32_t Builder::declare(Id initial) {
  const auto variable = static_cast<std::uint32_t>(function_.variables.size());
  function_.variables.push_back(type(initial));
  append({.kind = Kind::declare, .operands = {initial}, .target = variable});
  return variable;
}

Id Builder::read(std::uint32_t variable) {
  return append({.kind = Kind::read, .target = variable}, function_.variables[variable]);
}

void Builder::write(std::uint32_t variable, Id value) {
  append({.kind = Kind::write, .operands = {value}, .target = variable});
}

Id Builder::load(std::uint32_t memory, Id index, Type type) {
  return append({.kind = Kind::load, .operands = {index}, .target = memory}, type);
}

void Builder::store(std::uint32_t memory, Id index, Id value) {
  append({.kind = Kind::store, .operands = {index, value}, .target = memory});
}

Id Builder::append(Statement statement, Type result, std::size_t count) {
  statement.results.clear();
  for (std::size_t i = 0; i < count; ++i) {
    statement.results.push_back(new_value({.type = result, .facts = Facts::any(result)}));
  }
  append(std::move(statement));
  return last_results().front();
}

void Builder::append(Statement statement) {
  statement.where = where_;
  ++statements_;
  open_.back().statements.push_back(std::move(statement));
}

Id Builder::open(Statement statement) {
  Id counter = 0;
  if (statement.kind == Kind::counted_loop) {
    const std::vector<Id>& bounds = statement.operands;
    const Type counter_type = type(bounds[0]);
    const Facts facts = counter_facts(counter_type, function_.facts(bounds[0]),
                                      function_.facts(bounds[1]), function_.facts(bounds[2]));
    counter = new_value({.type = counter_type, .facts = facts});
    statement.results = {counter};
  }
  statement.regions.assign(kind_table[statement.kind].regions, Region{});
  append(std::move(statement));
  open_.emplace_back();
  return counter;
}

void Builder::open_else() { open_.push_back({.index_in_parent = 1}); }

void Builder::close() {
  OpenRegion closed = std::move(open_.back());
  open_.pop_back();
  open_.back().statements.back().regions[closed.index_in_parent] = std::move(closed.statements);
}

}  // namespace crosslane::ir
