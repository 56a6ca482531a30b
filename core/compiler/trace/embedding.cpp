#include "core/compiler/trace/immediate.hpp"
#include "core/compiler/trace/recorder.hpp"

#include <crosslane/detail/embedding.hpp>

namespace crosslane::detail {

using trace::Recorder;
namespace immediate = trace::immediate;

// NOLINTNEXTLINE(bugprone-exception-escape): only a lack of memory could throw.
builder::Variable move_variable(builder::Variable variable) noexcept {
  Recorder* recorder = Recorder::current();
  return recorder != nullptr ? recorder->share_variable(variable) : variable;
}

void drop_variable(builder::Variable variable) noexcept {
  if (Recorder* recorder = Recorder::current()) recorder->drop_variable(variable);
}

builder::Literal host_number(builder::Value value) { return immediate::number_of(value, {}); }

void assign(builder::Variable& variable, builder::Value value, Location where) {
  if (!Recorder::is_at_work() && immediate::owns(variable))
    return immediate::write(variable, value, where);
  builder::write(variable, value, where);
}

builder::Region current_region() noexcept {
  const Recorder* recorder = Recorder::current();
  return recorder != nullptr ? recorder->region() : builder::Region{};
}

bool runs_body(builder::Region region) {
  if (immediate::owns(region)) return immediate::runs_body(region);
  return Recorder::at({}).runs_body(region);
}

bool has_next_turn(builder::Region body) {
  if (immediate::owns(body)) return immediate::has_next_turn(body);
  builder::end(body);
  return false;
}

bool has_next_turn(builder::CountedLoop& loop, builder::Value limit, builder::Value step) {
  if (immediate::owns(loop.body)) return immediate::has_next_turn(loop, limit, step);
  return has_next_turn(loop.body);
}

void unwind_loop(builder::Region body) noexcept {
  if (immediate::owns(body)) immediate::end(body);
}

void abandon_region(builder::Region region) noexcept {
  unwind_loop(region);
  if (Recorder* recorder = Recorder::current()) recorder->abandon(region);
}

void require_rebindable(builder::Region region, Binding binding) {
  if (!Recorder::is_at_work()) return;
  const Recorder& recorder = Recorder::at({});
  const builder::Region present = recorder.region();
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

}  // namespace crosslane::detail
