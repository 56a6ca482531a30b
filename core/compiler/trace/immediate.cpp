#include "core/compiler/trace/immediate.hpp"

#include "core/compiler/ir/evaluate.hpp"

#include <fmt/core.h>

#include <utility>

namespace crosslane::trace::immediate {
namespace {

struct Flow {
  std::uint32_t open_loops = 0;
  /// A jump of the innermost loop whose turn has not ended yet.
  std::optional<builder::Jump> jump;
};

thread_local Flow flow;

/// `depth` counts the loops up to this one. It is 0 for a branch, and for a loop that never starts.
builder::Region region_of(bool runs, std::uint32_t depth = 0) {
  return {depth, no_trace, runs && !flow.jump ? 1U : 0U};
}

ir::Int128 whole_number(builder::Value value, Location where) {
  const builder::Literal number = number_of(value, where);
  return ir::integer_value(number.type, number.bits);
}

bool is_short_of(ir::Int128 counter, builder::Value limit, ir::Int128 step, Location where) {
  return step > 0 ? counter < whole_number(limit, where) : counter > whole_number(limit, where);
}

}  // namespace

builder::Value value_of(builder::Literal number) {
  return {static_cast<std::uint32_t>(number.type), no_trace, number.bits};
}

builder::Literal number_of(builder::Value value, Location where) {
  if (!owns(value)) {
    builder::refuse(where,
                    "a value of a kernel has no number on the host; to change its type, use "
                    "xl::cast");
  }
  return {static_cast<ir::Type>(value.id), value.bits};
}

builder::Value compute(ir::Op op, ir::Type result, std::span<const builder::Value> operands,
                       Location where) {
  const ir::Type type = number_of(operands.back(), where).type;
  std::array<ir::Bits, 3> bits{};
  for (std::size_t k = 0; k < operands.size(); ++k) {
    const builder::Literal operand = number_of(operands[k], where);
    const ir::Type wanted = op == ir::Op::select && k == 0 ? ir::Type::boolean : type;
    if (operand.type != wanted || !ir::is_in(ir::op_table[op].domain, type))
      builder::refuse(where, fmt::format("{} cannot take these types", ir::name_of(op)));
    bits[k] = operand.bits;
  }
  return value_of({result, ir::evaluate(op, result, type, bits)});
}

builder::Variable declare(builder::Value initial, Location where) {
  return {initial.id, no_trace, number_of(initial, where).bits};
}

builder::Value read(builder::Variable variable) { return {variable.id, no_trace, variable.bits}; }

void write(builder::Variable& variable, builder::Value value, Location where) {
  if (!flow.jump) variable.bits = number_of(value, where).bits;
}

builder::Region begin_if(builder::Value condition, Location where) {
  return region_of(number_of(condition, where).bits != 0);
}

builder::Region begin_else(builder::Region then_region) {
  return region_of(!runs_body(then_region));
}

builder::Region begin_loop() {
  return flow.jump ? region_of(false) : region_of(true, ++flow.open_loops);
}

builder::CountedLoop begin_for(builder::Value first, builder::Value limit, builder::Value step,
                               Location where) {
  if (flow.jump) return {region_of(false), first};
  const ir::Int128 stride = whole_number(step, where);
  if (stride == 0) builder::refuse(where, "a loop's step cannot be 0");
  const bool starts = is_short_of(whole_number(first, where), limit, stride, where);
  return {starts ? begin_loop() : region_of(false), first};
}

bool runs_body(builder::Region region) { return region.bits != 0; }

bool has_next_turn(builder::Region body) {
  if (!runs_body(body)) return false;
  if (std::exchange(flow.jump, {}) != builder::Jump::break_loop) return true;
  immediate::end(body);
  return false;
}

bool has_next_turn(builder::CountedLoop& loop, builder::Value limit, builder::Value step) {
  if (!has_next_turn(loop.body)) return false;
  const ir::Int128 stride = whole_number(step, {});
  const ir::Int128 next = whole_number(loop.counter, {}) + stride;
  loop.counter.bits = static_cast<ir::Bits>(next);
  if (is_short_of(next, limit, stride, {})) return true;
  immediate::end(loop.body);
  return false;
}

void end(builder::Region region) noexcept {
  if (region.id > 0 && region.id <= flow.open_loops) flow = {region.id - 1};
}

void jump(builder::Jump kind, Location where) {
  if (kind == builder::Jump::exit_kernel)
    builder::refuse(where, "xl::return_ works only inside a kernel's function");
  if (flow.open_loops == 0)
    builder::refuse(where, "xl::break_ or xl::continue_ stands outside any loop of the language");
  if (!flow.jump) flow.jump = kind;
}

}  // namespace crosslane::trace::immediate
