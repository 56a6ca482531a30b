#include "core/compiler/ir/function.hpp"

#include <algorithm>

namespace crosslane::ir {
namespace {

bool leaves_loops(const Statement& statement, std::uint32_t loops) {
  if (statement.kind == Kind::break_loop || statement.kind == Kind::continue_loop)
    return statement.target >= loops;
  const auto leaves = [&](const Statement& inner) {
    return leaves_loops(inner, loops + (statement.is_loop() ? 1 : 0));
  };
  return std::ranges::any_of(
      statement.regions, [&](const Region& region) { return std::ranges::any_of(region, leaves); });
}

}  // namespace

Statement Statement::header() const {
  return {.kind = kind,
          .operands = operands,
          .target = target,
          .offset = offset,
          .axes = axes,
          .alternatives = alternatives,
          .is_volatile = is_volatile,
          .op = op,
          .atomic = atomic,
          .order = order,
          .scope = scope,
          .tile = tile,
          .unroll = unroll,
          .where = where};
}

std::optional<Int128> Function::integer_constant(Id value) const {
  const ValueInfo& info = values[value];
  if (info.origin != Origin::constant || is_float(info.type)) return std::nullopt;
  return integer_value(info.type, info.payload);
}

Type Function::accessed_type(const Statement& access) const {
  return type(access.kind == Kind::store ? access.operands.back() : access.results[0]);
}

bool Function::counts_down(const Statement& loop) const {
  return integer_constant(loop.operands[2]).value_or(0) < 0;
}

Sum split_constant(const Function& function, Id value) {
  if (const auto number = function.integer_constant(value)) return {std::nullopt, *number};
  const ValueInfo& info = function.values[value];
  if (info.origin == Origin::computed && info.op == Op::add) {
    if (const auto number = function.integer_constant(info.operands[1])) {
      return {info.operands[0], *number};
    }
  }
  return {value, 0};
}

bool jumps_out(const Statement& statement) { return leaves_loops(statement, 0); }

bool contains(const Statement& statement, Kind kind) {
  return holds_within(statement, [&](const Statement& inner) { return inner.kind == kind; });
}

std::vector<bool> used_values(const Function& function) {
  std::vector<bool> used(function.values.size());
  for_each_statement(function.body, [&](const Statement& statement) {
    for (const Id operand : statement.operands) used[operand] = true;
  });
  return used;
}

std::int64_t bytes_in(const Signature& signature, Space space) {
  std::int64_t bytes = 0;
  for (const Memory& memory : signature.memories) {
    if (memory.space == space) bytes += padded_bytes(memory.bytes);
  }
  return bytes;
}

}  // namespace crosslane::ir
