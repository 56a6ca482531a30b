// Records positions in the launch, groups, and what their items do together.

#include "core/compiler/trace/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::builder {
namespace {

using trace::Recorder;

Recorder& group_recorder(Location where) {
  Recorder& recorder = Recorder::at(where);
  if (!recorder.builder().function().group)
    recorder.refuse("this needs groups, and the kernel has declared none");
  return recorder;
}

ir::Id coordinate_along(ir::Builder& out, Coordinate which, std::uint32_t dimension) {
  switch (which) {
    case Coordinate::item: return out.leaf(ir::Origin::item, Type::i64, dimension);
    case Coordinate::extent: return out.argument(ir::slot::extent + dimension);
    case Coordinate::item_in_group: return out.local_index(dimension);
    case Coordinate::group: return out.group_index(dimension);
    default: return out.argument(ir::slot::group_count + dimension);
  }
}

}  // namespace

void declare_groups(std::array<int, 3> size, std::array<std::int64_t, 3> covers, Location where) {
  Recorder& recorder = Recorder::at(where);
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

Value coordinate(Coordinate which, int dimension, Location where) {
  const bool of_launch = which == Coordinate::item || which == Coordinate::extent;
  Recorder& recorder = of_launch ? Recorder::at(where) : group_recorder(where);
  if (dimension < 0 || dimension > 2)
    recorder.refuse(fmt::format("there is no dimension {}; they are 0, 1 and 2", dimension));
  return recorder.publish_value(coordinate_along(recorder.builder(), which, dimension));
}

Value local_id(Location where) {
  Recorder& recorder = group_recorder(where);
  return recorder.publish_value(recorder.builder().local_id());
}

void barrier(Location where) {
  group_recorder(where).builder().append({.kind = ir::Kind::barrier});
}

Value shuffle(Value value, Value lane, Location where) {
  Recorder& recorder = group_recorder(where);
  ir::Builder& out = recorder.builder();
  const Type type = recorder.type_of(value);
  const Type moved = size_of(type) >= 4 ? type : (ir::is_float(type) ? Type::f32 : Type::i32);
  const ir::Id sent = out.convert(recorder.resolve(value), moved);
  const ir::Id source = out.with_constant(Op::bit_and, recorder.resolve(lane, Type::i32, "a lane"),
                                          recorder.environment().traits.subgroup_width - 1);
  const ir::Id received =
      out.append({.kind = ir::Kind::shuffle, .operands = {sent, source}}, moved);
  return recorder.publish_value(out.convert(received, type));
}

Value ballot(Value predicate, Location where) {
  Recorder& recorder = group_recorder(where);
  const ir::Id votes = recorder.builder().append(
      {.kind = ir::Kind::ballot, .operands = {recorder.resolve(predicate)}}, Type::u64);
  recorder.verify_last();
  return recorder.publish_value(votes);
}

}  // namespace crosslane::builder
