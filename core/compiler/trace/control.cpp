// Records branches, loops and jumps.

#include "core/compiler/trace/immediate.hpp"
#include "core/compiler/trace/recorder.hpp"

#include <fmt/core.h>

namespace crosslane::builder {

using trace::Recorder;
namespace immediate = trace::immediate;

Region begin_if(Value condition, Location where) {
  if (!Recorder::is_at_work()) return immediate::begin_if(condition, where);
  Recorder& recorder = Recorder::at(where);
  recorder.builder().open({.kind = ir::Kind::branch, .operands = {recorder.resolve(condition)}});
  recorder.verify_last();
  return recorder.enter_region({recorder.builder().where()});
}

Region begin_else(Region then_region, Location where) {
  if (!Recorder::is_at_work()) return immediate::begin_else(then_region);
  Recorder& recorder = Recorder::at(where);
  if (!recorder.has_just_left_then(then_region))
    recorder.refuse("else_ must directly follow its if_");
  const ir::Location branch = recorder.builder().last().where;
  recorder.builder().open_else();
  return recorder.enter_region({.where = branch, .arm = 1});
}

Region begin_loop(Location where) {
  if (!Recorder::is_at_work()) return immediate::begin_loop();
  Recorder& recorder = Recorder::at(where);
  recorder.builder().open({.kind = ir::Kind::loop});
  return recorder.enter_region({.where = recorder.builder().where(), .is_loop = true});
}

CountedLoop begin_for(Value first, Value limit, Value step, int unroll, Location where) {
  if (!Recorder::is_at_work()) return immediate::begin_for(first, limit, step, where);
  Recorder& recorder = Recorder::at(where);
  const std::vector<ir::Id> bounds = recorder.resolve(std::array{first, limit, step});
  if (recorder.builder().function().integer_constant(bounds[2]) == 0)
    recorder.refuse("a loop's step cannot be 0");
  if (unroll < 0) recorder.refuse("a loop's unroll factor cannot be negative");
  const ir::Id counter = recorder.builder().open(
      {.kind = ir::Kind::counted_loop, .operands = bounds, .unroll = unroll});
  recorder.verify_last();
  const Region body = recorder.enter_region({.where = recorder.builder().where(), .is_loop = true});
  return {body, recorder.publish_value(counter)};
}

void end(Region region) {
  if (immediate::owns(region)) return immediate::end(region);
  Recorder::at({}).leave_region(region);
}

void jump(Jump kind, Location where) {
  if (!Recorder::is_at_work()) return immediate::jump(kind, where);
  Recorder& recorder = Recorder::at(where);
  const int loops = recorder.builder().open_loops();
  if (kind != Jump::exit_kernel && loops == 0) {
    recorder.refuse(fmt::format(
        "xl::{} stands outside any traced loop; a host loop is unrolled and cannot be left",
        kind == Jump::break_loop ? "break_" : "continue_"));
  }
  for (const Recorder::Enclosure& enclosure : recorder.enclosures()) {
    if (kind == Jump::exit_kernel || loops == enclosure.loops) recorder.refuse(enclosure.reason);
  }
  constexpr std::array kinds{ir::Kind::break_loop, ir::Kind::continue_loop, ir::Kind::exit_kernel};
  recorder.builder().append({.kind = kinds[static_cast<std::size_t>(kind)]});
}

NoWayOut::NoWayOut(std::string reason) {
  Recorder& recorder = Recorder::at({});
  recorder.enclosures().push_back({recorder.builder().open_loops(), std::move(reason)});
}

NoWayOut::~NoWayOut() {
  if (Recorder* recorder = Recorder::current()) recorder->enclosures().pop_back();
}

}  // namespace crosslane::builder
