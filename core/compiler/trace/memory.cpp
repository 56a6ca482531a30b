// Records arguments, arrays and the accesses to them.

#include "core/compiler/trace/recorder.hpp"

#include <crosslane/atomic.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace crosslane {

void fence(Scope scope, Location where) {
  trace::Recorder::at(where).builder().append({.kind = ir::Kind::fence, .scope = scope});
}

namespace detail {
namespace {

Handle add_scalar(trace::Recorder& recorder, ir::ScalarArgument scalar) {
  std::vector<ir::ScalarArgument>& scalars = recorder.builder().function().scalars;
  scalars.push_back(scalar);
  return recorder.publish_global(
      recorder.builder().argument(static_cast<std::uint32_t>(scalars.size() - 1)));
}

Handle add_array(ir::Space space, std::int64_t count, std::size_t element_bytes, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  constexpr std::int64_t absurd = std::int64_t{1} << 30;
  if (count < 1 || count > absurd)
    recorder.refuse(fmt::format("an array cannot have {} elements", count));
  return recorder.publish(
      recorder.builder().add_memory({.space = space,
                                     .bytes = count * static_cast<std::int64_t>(element_bytes),
                                     .aligned = space == ir::Space::shared}));
}

/// Truth values are bytes in memory and in arguments.
Type stored_as(Type type) { return type == Type::boolean ? Type::u8 : type; }

/// An access without values. Its index counts scalars of `type`, whatever the elements are.
ir::Statement access_to(trace::Recorder& recorder, ir::Kind kind, const Place& place, Type type) {
  const auto size = static_cast<std::size_t>(ir::size_of(type));
  if (place.stride % size != 0 || place.offset % size != 0) {
    recorder.refuse("the struct is packed: each field must lie at a multiple of its size");
  }
  const std::uint32_t memory = recorder.resolve(place.memory, "array");
  ir::Builder& builder = recorder.builder();
  ir::Id index = recorder.resolve(place.index);
  if (place.stride != size) {
    index = builder.with_constant(Op::multiply, index, place.stride / size);
    index = builder.with_constant(Op::add, index, place.offset / size);
  }
  return {.kind = kind, .operands = {index}, .target = memory};
}

}  // namespace

Handle scalar_argument(Type type) {
  const Handle stored = add_scalar(trace::Recorder::at({}), {.type = stored_as(type)});
  return apply(Op::convert, type, {stored}, {});
}

BufferHandles buffer_argument(Access access, int dimensions, std::size_t element_bytes) {
  trace::Recorder& recorder = trace::Recorder::at({});
  // The parameters come before any other memory, so a buffer's memory has its number.
  const auto number = static_cast<std::uint32_t>(recorder.builder().function().memories.size());
  BufferHandles handles{recorder.publish_global(
      recorder.builder().add_memory({.access = access, .argument = number}))};
  recorder.add_buffer(dimensions);
  for (int d = 0; d < dimensions; ++d)
    handles.extents[d] = add_scalar(recorder, {.role = ir::Role::size});
  for (int d = 1; d < dimensions; ++d) {
    handles.pitches[d - 1] = add_scalar(
        recorder, {.role = ir::Role::pitch, .element_bytes = static_cast<int>(element_bytes)});
  }
  return handles;
}

Handle shared_memory(std::int64_t count, std::size_t element_bytes, Location where) {
  if (!trace::Recorder::at(where).builder().function().group) {
    refuse("a shared array needs a group kernel; make an xl::Group first", where);
  }
  return add_array(ir::Space::shared, count, element_bytes, where);
}

Handle private_memory(std::int64_t count, std::size_t element_bytes, Location where) {
  return add_array(ir::Space::per_item, count, element_bytes, where);
}

Handle constant_memory(std::span<const std::byte> bytes, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  if (bytes.empty()) recorder.refuse("a table cannot be empty");
  const std::string_view contents(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  // A helper function with a table may be called many times.
  const std::vector<ir::Memory>& memories = recorder.builder().function().memories;
  const auto same = std::ranges::find(memories, contents, &ir::Memory::contents);
  if (same != memories.end())
    return recorder.publish_global(static_cast<std::uint32_t>(same - memories.begin()));
  return recorder.publish_global(
      recorder.builder().add_memory({.space = ir::Space::constant,
                                     .access = Access::read,
                                     .bytes = std::ssize(bytes),
                                     .contents = std::string(contents)}));
}

Handle load(const Place& place, Type type, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  const Type stored = stored_as(type);
  const ir::Id value =
      recorder.builder().append(access_to(recorder, ir::Kind::load, place, stored), stored);
  return recorder.publish(recorder.builder().convert(value, type));
}

void store(const Place& place, Handle value, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  const ir::Id given = recorder.resolve(value);
  const Type stored = stored_as(recorder.builder().type(given));
  ir::Statement statement = access_to(recorder, ir::Kind::store, place, stored);
  statement.operands.push_back(recorder.builder().convert(given, stored));
  recorder.builder().append(std::move(statement));
}

Handle atomic(AtomicOp op, const Place& place, Type type, std::initializer_list<Handle> operands,
              Order order, Scope scope, Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  ir::Statement statement = access_to(recorder, ir::Kind::atomic, place, type);
  if (recorder.builder().function().memories[statement.target].space == ir::Space::per_item) {
    recorder.refuse("no other item sees a private array, so it has no atomic operations");
  }
  for (const Handle operand : operands) statement.operands.push_back(recorder.resolve(operand));
  statement.atomic = op;
  statement.order = order;
  statement.scope = scope;
  return recorder.publish(recorder.builder().append(std::move(statement), type));
}

}  // namespace detail
}  // namespace crosslane
