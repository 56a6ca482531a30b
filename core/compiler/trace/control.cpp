// Records branches, loops and jumps.

#include "core/compiler/trace/recorder.hpp"

#include <fmt/core.h>

namespace crosslane {
namespace {

void jump_in_loop(ir::Kind kind, std::string_view name, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  if (recorder.builder().open_loops() == 0) {
    recorder.refuse(fmt::format(
        "xl::{} stands outside any traced loop; a host loop is unrolled and cannot be left", name));
  }
  recorder.builder().append({.kind = kind});
}

}  // namespace

void break_(Location where) { jump_in_loop(ir::Kind::break_loop, "break_", where); }

void continue_(Location where) { jump_in_loop(ir::Kind::continue_loop, "continue_", where); }

void return_(Location where) {
  trace::Recorder::at(where).builder().append({.kind = ir::Kind::exit_kernel});
}

namespace detail {

Handle begin_if(Handle condition, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  recorder.builder().open({.kind = ir::Kind::branch, .operands = {recorder.resolve(condition)}});
  return recorder.enter_region({.where = recorder.builder().where()});
}

Handle begin_else(Handle then_region, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  if (!recorder.has_just_left(then_region)) recorder.refuse("else_ must directly follow its if_");
  const ir::Location branch = recorder.builder().region().back().where;
  recorder.builder().open_else();
  return recorder.enter_region({.where = branch, .arm = 1});
}

Handle begin_loop(Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  recorder.builder().open({.kind = ir::Kind::loop});
  return recorder.enter_region({.where = recorder.builder().where(), .is_loop = true});
}

Handle begin_for(Handle begin, Handle end, Handle step, int unroll, Handle& counter,
                 Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  const std::vector<ir::Id> bounds{recorder.resolve(begin), recorder.resolve(end),
                                   recorder.resolve(step)};
  if (recorder.builder().function().integer_constant(bounds[2]) == 0)
    recorder.refuse("a loop's step cannot be 0");
  if (unroll < 0) recorder.refuse("a loop's unroll factor cannot be negative");
  const ir::Id id = recorder.builder().open(
      {.kind = ir::Kind::counted_loop, .operands = bounds, .unroll = unroll});
  const Handle region =
      recorder.enter_region({.where = recorder.builder().where(), .is_loop = true});
  counter = recorder.publish(id);
  return region;
}

bool runs_body(Handle region) { return trace::Recorder::at({}).runs_body(region); }

void end_region(Handle region) { trace::Recorder::at({}).leave_region(region); }

void abandon_region(Handle region) noexcept {
  if (trace::Recorder* recorder = trace::Recorder::current()) recorder->abandon(region);
}

}  // namespace detail
}  // namespace crosslane
