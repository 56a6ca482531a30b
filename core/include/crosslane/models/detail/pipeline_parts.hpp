#pragma once

// Pipelines without their item types. Not for use by programs.

#include <crosslane/device.hpp>

#include <functional>

namespace crosslane::detail::flow {

/// A traced item: its scalars, in order.
using Item = std::vector<builder::Value>;

struct ItemType {
  struct Field {
    Type type;
    std::size_t offset;
  };
  std::size_t bytes = 0;
  std::vector<Field> fields;
};

template <Storable T>
ItemType item_type() {
  ItemType type{sizeof(T), {}};
  for_each_scalar<T>(T{}, [&](auto scalar, std::size_t offset) {
    type.fields.push_back({type_of<decltype(scalar)>, offset});
  });
  return type;
}

template <class T>
std::vector<std::byte> bytes_of(std::span<const T> items) {
  const auto bytes = std::as_bytes(items);
  return {bytes.begin(), bytes.end()};
}

/// The default argument of a pop or a peek. It lives to the end of the user's expression, which
/// shows two calls whose order C++ leaves open.
struct Call {
  Call(Location location) : where(location) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (open != nullptr) --*open;
  }

  Location where;
  mutable int* open = nullptr;
};

/// One firing of a filter, while its body is traced.
class Firing;
Item pop(Firing& firing, const Call& call);
void skip(Firing& firing, int count, const Call& call);
Item peek(Firing& firing, std::int64_t place, const Call& call);
Item peek(Firing& firing, builder::Value place, const Call& call);
void push(Firing& firing, Item item, Location where);

struct Filter {
  std::string name;
  int push = 1, pop = 1, peek = 1;
  ItemType input, output;
  /// Without fields in a stateless filter.
  ItemType state;
  std::vector<std::byte> initial_state;
  /// Traces one firing, and replaces the state.
  std::function<void(Firing&, Item& state)> body;
  Location where;
};

/// A splitter's weights; nothing where it duplicates.
using SplitWeights = std::optional<std::vector<int>>;

struct Part;
using PartPointer = Held<const Part>;
PartPointer make_filter(Filter filter);
/// `items` holds the first `count` items, or nothing for zeros.
PartPointer make_delay(ItemType type, std::int64_t count, std::vector<std::byte> items,
                       Location where);
PartPointer make_series(const PartPointer& first, const PartPointer& second);
PartPointer make_split_join(SplitWeights split, std::vector<PartPointer> branches,
                            std::vector<int> join, Location where);
PartPointer make_feedback(PartPointer body, PartPointer back, std::vector<int> join,
                          SplitWeights split, Location where);
std::int64_t output_size(const Part& part, std::int64_t input_size);
std::string describe_schedule(const Part& part);

/// Fills the bytes, and returns the number of items.
using RawSource = std::function<std::size_t(std::span<std::byte>)>;
using RawSink = std::function<void(std::span<const std::byte>)>;

class Engine;
std::shared_ptr<Engine> make_engine(const Device& device, PartPointer part);
RawView enqueue(Engine& engine, const Queue& queue, const RawView& output, const RawView& input,
                bool last);
/// A `chunk` of 0 leaves the choice to the engine. No chunk exceeds `most` items.
void stream(Engine& engine, const RawSource& source, const RawSink& sink, std::int64_t chunk,
            std::int64_t most);
std::int64_t room(const Engine& engine, std::int64_t input_size);
void reset(Engine& engine);
std::int64_t memory_bytes(const Engine& engine);

}  // namespace crosslane::detail::flow
