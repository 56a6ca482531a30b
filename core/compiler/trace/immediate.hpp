#pragma once

// Outside a trace, values, variables and control flow act at once, so that a kernel's helper also
// serves the host. A handle then holds its number, or says whether its region runs.
//
// A jump cannot leave the host's functions. Instead, up to the end of the loop's turn, no region
// runs and no variable changes.

#include <crosslane/builder.hpp>

namespace crosslane::trace::immediate {

/// In the place of a trace's serial number.
inline constexpr std::uint32_t no_trace = UINT32_MAX;

template <class Tag>
bool owns(builder::Handle<Tag> handle) {
  return handle.trace == no_trace;
}

builder::Value value_of(builder::Literal number);
/// Refuses a value of a kernel.
builder::Literal number_of(builder::Value value, Location where);
builder::Value compute(builder::Op op, builder::Type result,
                       std::span<const builder::Value> operands, Location where);

builder::Variable declare(builder::Value initial, Location where);
builder::Value read(builder::Variable variable);
void write(builder::Variable& variable, builder::Value value, Location where);

builder::Region begin_if(builder::Value condition, Location where);
builder::Region begin_else(builder::Region then_region);
builder::Region begin_loop();
builder::CountedLoop begin_for(builder::Value first, builder::Value limit, builder::Value step,
                               Location where);
bool runs_body(builder::Region region);
bool has_next_turn(builder::Region body);
bool has_next_turn(builder::CountedLoop& loop, builder::Value limit, builder::Value step);
/// Does nothing for a branch, or a loop that has ended.
void end(builder::Region region) noexcept;
void jump(builder::Jump kind, Location where);

}  // namespace crosslane::trace::immediate
