// Records positions in the launch, groups, and what their items do together.

#include "core/compiler/trace/recorder.hpp"

#include <crosslane/group.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace crosslane {
namespace {

/// Records `make(builder, dimension)`.
template <class Make>
detail::Handle position_along(int dimension, Location where, Make make) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  if (dimension < 0 || dimension > 2) {
    recorder.refuse(fmt::format("there is no dimension {}; they are 0, 1 and 2", dimension));
  }
  return recorder.publish_value(make(recorder.builder(), static_cast<std::uint32_t>(dimension)));
}

trace::Recorder& group_recorder(Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  if (!recorder.builder().function().group) recorder.refuse("this group belongs to another kernel");
  return recorder;
}

}  // namespace

Index item(int dimension, Location where) {
  return Index(position_along(dimension, where, [](ir::Builder& builder, std::uint32_t d) {
    return builder.leaf(ir::Origin::item, ir::Type::i64, d);
  }));
}

Index extent(int dimension, Location where) {
  return Index(position_along(dimension, where, [](ir::Builder& builder, std::uint32_t d) {
    return builder.argument(ir::slot::extent + d);
  }));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it needs a group.
Value<int> Group::item(int dimension, Location where) const {
  group_recorder(where);
  return Value<int>(position_along(dimension, where, [](ir::Builder& builder, std::uint32_t d) {
    return builder.local_index(d);
  }));
}

namespace detail {

void declare_groups(std::array<int, 3> size, std::array<std::int64_t, 3> covers, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  std::optional<ir::GroupShape>& group = recorder.builder().function().group;
  if (group) recorder.refuse("a kernel has one xl::Group; pass it to the functions that need it");
  if (!recorder.at_top_level())
    recorder.refuse("the xl::Group must be made outside all branches and loops");
  const int limit = recorder.environment().traits.max_group_size;
  if (std::ranges::min(size) < 1 || ir::Int128{size[0]} * size[1] * size[2] > limit) {
    recorder.refuse(fmt::format("the group size is {}x{}x{}; the device takes 1 to {} items",
                                size[0], size[1], size[2], limit));
  }
  if (std::ranges::min(covers) < 1) recorder.refuse("a group must cover at least one position");
  group = {size, covers};
}

Handle local_id(Location where) {
  trace::Recorder& recorder = group_recorder(where);
  return recorder.publish_global(recorder.builder().local_id());
}

Handle group_id(int dimension, Location where) {
  group_recorder(where);
  return position_along(dimension, where, [](ir::Builder& builder, std::uint32_t d) {
    return builder.group_index(d);
  });
}

Handle group_count(int dimension, Location where) {
  group_recorder(where);
  return position_along(dimension, where, [](ir::Builder& builder, std::uint32_t d) {
    return builder.argument(ir::slot::group_count + d);
  });
}

void barrier(Location where) {
  group_recorder(where).builder().append({.kind = ir::Kind::barrier});
}

Handle shuffle(Handle value, Handle lane, Location where) {
  trace::Recorder& recorder = group_recorder(where);
  ir::Builder& builder = recorder.builder();
  const Type type = builder.type(recorder.resolve(value));
  const Type moved = ir::size_of(type) < 4 ? Type::i32 : type;
  const ir::Id sent = builder.convert(recorder.resolve(value), moved);
  const ir::Id source = builder.with_constant(Op::bit_and, recorder.resolve(lane),
                                              recorder.environment().traits.subgroup_width - 1);
  const ir::Id received =
      builder.append({.kind = ir::Kind::shuffle, .operands = {sent, source}}, moved);
  return recorder.publish(builder.convert(received, type));
}

Handle ballot(Handle predicate, Location where) {
  trace::Recorder& recorder = group_recorder(where);
  return recorder.publish(recorder.builder().append(
      {.kind = ir::Kind::ballot, .operands = {recorder.resolve(predicate)}}, Type::u64));
}

}  // namespace detail
}  // namespace crosslane
