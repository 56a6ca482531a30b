// Records values and variables.

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/trace/recorder.hpp"

#include <fmt/core.h>

namespace crosslane {

using trace::Recorder;

const Traits& traits() { return Recorder::at({}).environment().traits; }

Math math_mode() { return Recorder::at({}).environment().math; }

int tunable(std::string_view name, int default_value, Location where) {
  return Recorder::at(where).tunable(name, default_value);
}

int tunable(std::string_view name, int default_value, const std::vector<int>& candidates,
            Location where) {
  return Recorder::at(where).tunable(name, default_value, candidates);
}

void constraint(bool holds, std::string_view rule, Location where) {
  const Recorder& recorder = Recorder::at(where);
  if (!holds) recorder.refuse(fmt::format("a constraint is broken: {}", rule));
}

namespace detail {

ChargeTo::ChargeTo(Location where) : outermost_(Recorder::at(where).begin_charge()) {}

ChargeTo::~ChargeTo() {
  if (Recorder* recorder = Recorder::current(); outermost_ && recorder != nullptr)
    recorder->end_charge();
}

void refuse(std::string_view reason, Location where) { Recorder::at(where).refuse(reason); }

Handle constant(Type type, Literal number, Location where) {
  Recorder& recorder = Recorder::at(where);
  if (ir::is_integer(type)) {
    const ir::Int128 value = ir::integer_value(number.type, number.bits);
    if (!ir::Facts::of_constant(value).fits(type)) {
      recorder.refuse(
          fmt::format("the number {} does not fit the traced type {}; use xl::cast to "
                      "widen the other operand",
                      value, ir::name_of(type)));
    }
  }
  const ir::Bits bits = ir::evaluate(Op::convert, type, number.type, {number.bits, 0, 0});
  return recorder.publish_global(recorder.builder().leaf(ir::Origin::constant, type, bits));
}

Handle apply(Op op, Type result, std::initializer_list<Handle> operands, Location where) {
  Recorder& recorder = Recorder::at(where);
  std::vector<ir::Id> ids;
  for (const Handle operand : operands) ids.push_back(recorder.resolve(operand));
  if (op == Op::convert && recorder.builder().type(ids[0]) == result) return *operands.begin();
  return recorder.publish(recorder.builder().compute(op, result, std::move(ids)));
}

Handle current_region() noexcept {
  const Recorder* recorder = Recorder::current();
  return recorder != nullptr ? recorder->region() : Handle{};
}

void require_rebindable(Handle region, Binding binding) {
  const Recorder& recorder = Recorder::at({});
  const Handle present = recorder.region();
  // Regions are numbered as they open, so a greater number is not one around this one.
  if (region.trace == present.trace && region.id < present.id) {
    recorder.refuse(
        binding == Binding::value
            ? "a Value from outside is assigned to inside a traced branch or loop; declare it as "
              "an xl::Var"
            : "a view or array from outside is assigned to, or swapped, inside a traced branch or "
              "loop; keep an offset in an xl::Var instead");
  }
}

Handle declare_variable(Handle initial, Location where) {
  Recorder& recorder = Recorder::at(where);
  return recorder.publish(recorder.builder().declare(recorder.resolve(initial)));
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a lack of memory could throw.
Handle move_variable(Handle variable) noexcept {
  Recorder* recorder = Recorder::current();
  return recorder != nullptr ? recorder->share_variable(variable) : variable;
}

void drop_variable(Handle variable) noexcept {
  if (Recorder* recorder = Recorder::current()) recorder->drop_variable(variable);
}

Handle read_variable(Handle variable, Location where) {
  Recorder& recorder = Recorder::at(where);
  return recorder.publish(recorder.builder().read(recorder.resolve(variable, "variable")));
}

void write_variable(Handle variable, Handle value, Location where) {
  Recorder& recorder = Recorder::at(where);
  const std::uint32_t target = recorder.resolve(variable, "variable");
  recorder.builder().write(target, recorder.resolve(value));
}

}  // namespace detail
}  // namespace crosslane
