// Records parameters, arrays and the accesses to them.

#include "core/compiler/trace/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::builder {
namespace {

using trace::Recorder;

std::uint32_t add_slot(Recorder& recorder, const ir::ScalarArgument& scalar) {
  std::vector<ir::ScalarArgument>& scalars = recorder.builder().function().scalars;
  scalars.push_back(scalar);
  return static_cast<std::uint32_t>(scalars.size() - 1);
}

int checked_element_bytes(const Recorder& recorder, std::size_t bytes) {
  if (bytes == 0 || bytes > INT32_MAX)
    recorder.refuse(fmt::format("an element cannot have {} bytes", bytes));
  return static_cast<int>(bytes);
}

ir::Memory array_of(const Recorder& recorder, ir::Space space, std::int64_t count,
                    std::size_t element_bytes) {
  constexpr std::int64_t absurd = std::int64_t{1} << 30;
  if (count < 1 || count > absurd)
    recorder.refuse(fmt::format("an array cannot have {} elements", count));
  const int bytes = checked_element_bytes(recorder, element_bytes);
  return {.space = space,
          .bytes = count * bytes,
          .aligned = space == ir::Space::shared,
          .axes = {{.extent = {count}}},
          .element_bytes = bytes};
}

/// Truth values are bytes in memory and in arguments.
Type stored_as(Type type) { return type == Type::boolean ? Type::u8 : type; }

/// An access without values.
ir::Statement access_to(Recorder& recorder, ir::Kind kind, const Place& place, Type type) {
  const trace::Slice& row = recorder.resolve(place.memory);
  const ir::Memory& memory = recorder.builder().function().memories[row.memory];
  if (const std::size_t axes = recorder.axes_of(row); axes != 1)
    recorder.refuse(fmt::format("the memory has {} axes, and the access one index", axes));
  const auto size = static_cast<std::size_t>(size_of(type));
  const auto element = static_cast<std::size_t>(memory.element_bytes);
  if (place.offset >= element || size > element - place.offset) {
    recorder.refuse(fmt::format("elements of {} bytes have no {} at byte {}", element,
                                name_of(type), place.offset));
  }
  if (element % size != 0 || place.offset % size != 0)
    recorder.refuse("the struct is packed: each field must lie at a multiple of its size");
  ir::Statement access{.kind = kind,
                       .operands = {recorder.resolve(place.index, Type::i64, "an index")},
                       .target = row.memory,
                       .offset = static_cast<std::int64_t>(place.offset / size),
                       .axes = static_cast<std::uint8_t>(memory.axes.size())};
  access.operands.insert(access.operands.end(), row.indices.begin(), row.indices.end());
  return access;
}

}  // namespace

Value scalar_parameter(Type type, Location where) {
  Recorder& recorder = Recorder::at(where);
  ir::Builder& out = recorder.builder();
  recorder.result().scalars.push_back({type, out.where()});
  const ir::Id stored = out.argument(add_slot(recorder, {.type = stored_as(type)}));
  return recorder.publish_value(out.convert(stored, type));
}

Memory buffer_parameter(Access access, int axes, std::size_t element_bytes, Location where) {
  Recorder& recorder = Recorder::at(where);
  ir::Builder& out = recorder.builder();
  std::vector<trace::BufferParameter>& buffers = recorder.result().buffers;
  // So that a buffer's memory has its number.
  if (out.function().memories.size() != buffers.size())
    recorder.refuse("a buffer parameter must come before all arrays and messages");
  if (axes < 1 || axes > 3) recorder.refuse(fmt::format("a buffer has 1 to 3 axes, not {}", axes));
  ir::Memory memory{.access = access,
                    .argument = static_cast<std::uint32_t>(buffers.size()),
                    .axes = std::vector<ir::Axis>(axes),
                    .element_bytes = checked_element_bytes(recorder, element_bytes)};
  buffers.push_back({axes, out.function().scalars.size(), element_bytes, out.where()});
  for (ir::Axis& axis : memory.axes)
    axis.extent.slot = add_slot(recorder, {.role = ir::Role::size});
  const ir::ScalarArgument pitch{.role = ir::Role::pitch, .element_bytes = memory.element_bytes};
  for (ir::Axis& axis : std::span(memory.axes).subspan(1))
    axis.stride = {.slot = add_slot(recorder, pitch)};
  return recorder.publish_memory({out.add_memory(std::move(memory))}, true);
}

Memory shared_array(std::int64_t count, std::size_t element_bytes, Location where) {
  Recorder& recorder = Recorder::at(where);
  ir::Builder& out = recorder.builder();
  if (!out.function().group)
    recorder.refuse("a shared array needs a group kernel; make an xl::Group first");
  return recorder.publish_memory(
      {out.add_memory(array_of(recorder, ir::Space::shared, count, element_bytes))});
}

Memory private_array(std::int64_t count, std::size_t element_bytes, Location where) {
  Recorder& recorder = Recorder::at(where);
  return recorder.publish_memory({recorder.builder().add_memory(
      array_of(recorder, ir::Space::per_item, count, element_bytes))});
}

Memory table(std::span<const std::byte> bytes, std::size_t element_bytes, Location where) {
  Recorder& recorder = Recorder::at(where);
  if (bytes.empty()) recorder.refuse("a table cannot be empty");
  const int element = checked_element_bytes(recorder, element_bytes);
  if (bytes.size() % element != 0)
    recorder.refuse(fmt::format("{} bytes are no table of elements of {}", bytes.size(), element));
  ir::Memory memory = array_of(recorder, ir::Space::constant, std::ssize(bytes) / element, element);
  memory.access = Access::read;
  memory.contents.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  // A helper function with a table may be called many times.
  const std::vector<ir::Memory>& memories = recorder.builder().function().memories;
  const auto same = std::ranges::find_if(memories, [&](const ir::Memory& other) {
    return other.element_bytes == element && other.contents == memory.contents;
  });
  const auto number = static_cast<std::uint32_t>(same - memories.begin());
  if (same == memories.end()) recorder.builder().add_memory(std::move(memory));
  return recorder.publish_memory({number}, true);
}

Value extent_of(Memory memory, int axis, Location where) {
  Recorder& recorder = Recorder::at(where);
  const trace::Slice& part = recorder.resolve(memory);
  if (axis < 0 || std::cmp_greater_equal(axis, recorder.axes_of(part)))
    recorder.refuse(fmt::format("the memory has no axis {}", axis));
  ir::Builder& out = recorder.builder();
  return recorder.publish_value(out.amount(out.function().memories[part.memory].axes[axis].extent));
}

Memory slice(Memory memory, Value index, Location where) {
  Recorder& recorder = Recorder::at(where);
  trace::Slice part = recorder.resolve(memory);
  if (recorder.axes_of(part) == 1) recorder.refuse("a memory with one axis has no slices");
  // A row's start is computed after its index. This copy puts that here, where the user asked.
  const ir::Id copy =
      recorder.builder().with_constant(Op::add, recorder.resolve(index, Type::i64, "an index"), 0);
  part.indices.insert(part.indices.begin(), copy);
  return recorder.publish_memory(std::move(part));
}

Value load(const Place& place, Type type, Location where) {
  Recorder& recorder = Recorder::at(where);
  const Type stored = stored_as(type);
  const ir::Id value =
      recorder.builder().append(access_to(recorder, ir::Kind::load, place, stored), stored);
  recorder.verify_last();
  return recorder.publish_value(recorder.builder().convert(value, type));
}

void store(const Place& place, Value value, Location where) {
  Recorder& recorder = Recorder::at(where);
  const Type stored = stored_as(recorder.type_of(value));
  ir::Statement statement = access_to(recorder, ir::Kind::store, place, stored);
  statement.operands.push_back(recorder.builder().convert(recorder.resolve(value), stored));
  recorder.builder().append(std::move(statement));
  recorder.verify_last();
}

Value atomic(AtomicOp op, const Place& place, Type type, std::initializer_list<Value> operands,
             Order order, Scope scope, Location where) {
  Recorder& recorder = Recorder::at(where);
  if (size_of(type) < 4)
    recorder.refuse(fmt::format("atomics work on 32 or 64 bits, not on {}", name_of(type)));
  ir::Statement statement = access_to(recorder, ir::Kind::atomic, place, type);
  for (const Value operand : operands) statement.operands.push_back(recorder.resolve(operand));
  statement.atomic = op;
  statement.order = order;
  statement.scope = scope;
  const ir::Id old = recorder.builder().append(std::move(statement), type);
  recorder.verify_last();
  return recorder.publish_value(old);
}

void fence(Scope scope, Location where) {
  Recorder::at(where).builder().append({.kind = ir::Kind::fence, .scope = scope});
}

}  // namespace crosslane::builder
