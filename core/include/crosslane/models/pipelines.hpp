#pragma once

// Graphs of filters with declared rates, after StreamIt. See docs/reference/pipelines.md.

#include <crosslane/models/detail/pipeline_parts.hpp>

#include <algorithm>

namespace crosslane::pipelines {

/// What a filter does each time it fires.
struct Rates {
  int push = 1;
  int pop = 1;
  /// The items that it may look at, with those that it pops; 0 means only those.
  int peek = 0;
};

/// The items that wait for a filter.
template <Storable T>
class Input {
  using Call = detail::flow::Call;

 public:
  explicit Input(detail::flow::Firing& firing) : firing_(&firing) {}

  /// Takes the next item. An expression that pops may not pop or peek again.
  // NOLINTNEXTLINE(modernize-use-nodiscard): a filter may drop the item.
  Value<T> pop(const Call& call = Location::current()) const {
    return detail::from_scalars<T>(detail::flow::pop(*firing_, call));
  }

  /// Pops `count` items and drops them.
  void skip(int count, const Call& call = Location::current()) const {
    detail::flow::skip(*firing_, count, call);
  }

  /// The item `place` places after the next one.
  [[nodiscard]] Value<T> peek(std::int64_t place, const Call& call = Location::current()) const {
    return detail::from_scalars<T>(detail::flow::peek(*firing_, place, call));
  }

  template <TracedScalar X>
    requires Integer<detail::TypeOf<X>>
  [[nodiscard]] Value<T> peek(const X& place, const Call& call = Location::current()) const {
    const builder::Value handle = detail::Position(place, call.where).handle;
    return detail::from_scalars<T>(detail::flow::peek(*firing_, handle, call));
  }

 private:
  detail::flow::Firing* firing_;
};

/// Where a filter puts its items.
template <Storable T>
class Output {
 public:
  explicit Output(detail::flow::Firing& firing) : firing_(&firing) {}

  void push(const Value<T>& item, Location where = Location::current()) const {
    detail::flow::push(*firing_, detail::scalars_of(item), where);
  }

 private:
  detail::flow::Firing* firing_;
};

/// A filter, or a graph of them, that turns items of `From` into items of `To`. It holds no data
/// and never changes: each place where it is used has a state of its own.
template <Storable From, Storable To = From>
class Pipeline {
 public:
  explicit Pipeline(detail::flow::PartPointer part) : part_(std::move(part)) {}

  /// The number of items that come out of a whole input of `input_size`.
  [[nodiscard]] std::int64_t output_size(std::int64_t input_size) const {
    return detail::flow::output_size(*part_, input_size);
  }

  /// For people to read: how often each filter fires, and which ones share a kernel.
  [[nodiscard]] std::string schedule() const { return detail::flow::describe_schedule(*part_); }

  [[nodiscard]] const detail::flow::PartPointer& part() const { return part_; }

 private:
  detail::flow::PartPointer part_;
};

/// Deals out, or collects, so many items for each branch in turn. One weight stands for all
/// branches, and none for 1.
struct RoundRobin {
  RoundRobin() = default;
  RoundRobin(std::initializer_list<int> items) : weights(items) {}
  explicit RoundRobin(std::vector<int> items) : weights(std::move(items)) {}

  std::vector<int> weights;
};

/// Gives every item to every branch.
struct Duplicate {};

/// `Duplicate{}` or a `RoundRobin`.
struct Splitter {
  Splitter(Duplicate /*tag*/) {}
  Splitter(RoundRobin turns) : weights(std::move(turns.weights)) {}

  detail::flow::SplitWeights weights;
};

}  // namespace crosslane::pipelines

namespace crosslane::detail::flow {

template <class Port>
struct PortItem {
  static_assert(never<Port>,
                "A filter's body takes (Input<A>, Output<B>), or with a state (Var<S>&, Input<A>, "
                "Output<B>).");
};
template <class T>
struct PortItem<pipelines::Input<T>> {
  using From = T;
};
template <class T>
struct PortItem<pipelines::Output<T>> {
  using To = T;
};

template <class I, class O, class Body>
auto typed_filter(Filter filter, pipelines::Rates rates, Body body) {
  using From = typename PortItem<std::remove_cvref_t<I>>::From;
  using To = typename PortItem<std::remove_cvref_t<O>>::To;
  filter.push = rates.push;
  filter.pop = rates.pop;
  filter.peek = rates.peek == 0 ? rates.pop : rates.peek;
  filter.input = item_type<From>();
  filter.output = item_type<To>();
  filter.body = [traced = std::move(body)](Firing& firing, Item& state) {
    pipelines::Input<From> input(firing);
    pipelines::Output<To> output(firing);
    traced(state, input, output);
  };
  return pipelines::Pipeline<From, To>(make_filter(std::move(filter)));
}

template <class I, class O>
auto stateless_filter(Filter filter, pipelines::Rates rates, std::function<void(I, O)> body) {
  return typed_filter<I, O>(std::move(filter), rates,
                            [work = std::move(body)](Item& /*state*/, auto& input, auto& output) {
                              work(input, output);
                            });
}

template <class Signature>
void stateless_filter(const Filter& /*filter*/, pipelines::Rates /*rates*/,
                      const std::function<Signature>& /*body*/) {
  static_assert(never<Signature>,
                "A filter's body takes (Input<A>, Output<B>) and returns nothing. For one with a "
                "state, give the initial state before the body.");
}

template <class S, class V, class I, class O>
auto stateful_filter(Filter filter, pipelines::Rates rates, const S& initial,
                     std::function<void(V, I, O)> body) {
  static_assert(std::is_same_v<V, Var<S>&>,
                "A body takes its state as a Var<S>&, where S is the type of the initial state.");
  filter.state = item_type<S>();
  filter.initial_state = bytes_of<S>({&initial, 1});
  return typed_filter<I, O>(std::move(filter), rates,
                            [work = std::move(body)](Item& item, auto& input, auto& output) {
                              Var<S> state(from_scalars<S>(item), Location{});
                              work(state, input, output);
                              item = scalars_of(Value<S>(state, Location{}));
                            });
}

template <class X>
struct Holding {
  using Is = TypeOf<X>;
};
template <class T>
struct Holding<Value<T>> {
  using Is = T;
};

/// As `TypeOf`, but a `Value<half>` makes items of `half`.
template <class X>
using ItemOf = typename Holding<std::remove_cvref_t<X>>::Is;

template <class Result, class First, class... Rest>
auto mapping_filter(Filter filter, std::function<Result(First, Rest...)> function) {
  using From = ItemOf<First>;
  static_assert(Traced<Result> && (std::is_same_v<From, ItemOf<Rest>> && ...),
                "map takes a function from Values of one type to a Value.");
  return typed_filter<pipelines::Input<From>, pipelines::Output<ItemOf<Result>>>(
      std::move(filter), {.pop = 1 + sizeof...(Rest)},
      [work = std::move(function)](Item& /*state*/, auto& input, auto& output) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
          output.push(work(input.peek(I)...));
        }(std::index_sequence_for<First, Rest...>{});
        input.skip(1 + sizeof...(Rest));
      });
}

}  // namespace crosslane::detail::flow

namespace crosslane::pipelines {

/// A filter without state, whose `body(Input<A>, Output<B>)` is one firing. The body is traced
/// here, where it must keep to the rates, and again for each kernel that holds it.
template <class Body>
[[nodiscard]] auto filter(const std::string& name, Rates rates, Body body,
                          Location where = Location::current()) {
  return detail::flow::stateless_filter({.name = name, .where = where}, rates,
                                        std::function(std::move(body)));
}

/// A filter whose `body(Var<S>&, Input<A>, Output<B>)` keeps a state from firing to firing.
template <Storable S, class Body>
[[nodiscard]] auto filter(const std::string& name, Rates rates, const S& initial_state, Body body,
                          Location where = Location::current()) {
  return detail::flow::stateful_filter({.name = name, .where = where}, rates, initial_state,
                                       std::function(std::move(body)));
}

/// A filter that pops an item for each parameter of `function`, and pushes the result.
template <class Function>
[[nodiscard]] auto map(const std::string& name, Function function,
                       Location where = Location::current()) {
  return detail::flow::mapping_filter({.name = name, .where = where},
                                      std::function(std::move(function)));
}

/// Puts `count` zeros before the items.
template <Storable T>
[[nodiscard]] Pipeline<T> delay(std::int64_t count, Location where = Location::current()) {
  return Pipeline<T>(detail::flow::make_delay(detail::flow::item_type<T>(), count, {}, where));
}

/// Puts `first` before the items.
template <Storable T>
[[nodiscard]] Pipeline<T> prepend(const std::vector<T>& first,
                                  Location where = Location::current()) {
  return Pipeline<T>(detail::flow::make_delay(detail::flow::item_type<T>(), std::ssize(first),
                                              detail::flow::bytes_of<T>(first), where));
}

/// Passes the items on.
template <Storable T>
[[nodiscard]] Pipeline<T> identity() {
  return delay<T>(0);
}

/// One after the other.
template <class A, class B, class C, class D>
[[nodiscard]] Pipeline<A, D> operator|(const Pipeline<A, B>& first, const Pipeline<C, D>& second) {
  static_assert(std::is_same_v<B, C>, "The left side of | must push the type that the right pops.");
  return Pipeline<A, D>(detail::flow::make_series(first.part(), second.part()));
}

/// Side by side, between a splitter and a joiner.
template <class From, class To>
[[nodiscard]] Pipeline<From, To> split_join(Splitter split,
                                            const std::vector<Pipeline<From, To>>& branches,
                                            RoundRobin join = {},
                                            Location where = Location::current()) {
  std::vector<detail::flow::PartPointer> parts;
  parts.reserve(branches.size());
  for (const auto& branch : branches) parts.push_back(branch.part());
  return Pipeline<From, To>(detail::flow::make_split_join(
      std::move(split.weights), std::move(parts), std::move(join.weights), where));
}

template <class From, class To>
[[nodiscard]] Pipeline<From, To> split_join(Splitter split,
                                            std::initializer_list<Pipeline<From, To>> branches,
                                            RoundRobin join = {},
                                            Location where = Location::current()) {
  return split_join(std::move(split), std::vector(branches), std::move(join), where);
}

/// A loop. `join` takes items from outside, then from `back`, for `body`; `split` gives the body's
/// items to the outside, then to `back`. A delay in either of the two gets the loop started.
template <class From, class To>
[[nodiscard]] Pipeline<From, To> feedback(const Pipeline<From, To>& body,
                                          const Pipeline<To, From>& back, RoundRobin join = {},
                                          Splitter split = Duplicate{},
                                          Location where = Location::current()) {
  return Pipeline<From, To>(detail::flow::make_feedback(
      body.part(), back.part(), std::move(join.weights), std::move(split.weights), where));
}

/// A pipeline on a device, with its kernels, its state and the items between its filters. It takes
/// one input after another. Use it from one thread, and on one queue, at a time.
template <Storable From, Storable To = From>
class Runner {
 public:
  Runner(const Device& device, const Pipeline<From, To>& pipeline)
      : engine_(detail::flow::make_engine(device, pipeline.part())) {}
  Runner(Runner&&) noexcept = default;
  Runner& operator=(Runner&&) noexcept = default;

  /// Runs a whole input that is on the host.
  [[nodiscard]] std::vector<To> run(std::span<const From> input,
                                    Location where = Location::current()) {
    const builder::CalledFrom call(where);
    std::vector<To> output;
    output.reserve(static_cast<std::size_t>(room(std::ssize(input))));
    stream_raw(
        [&](std::span<From> chunk) {
          const std::size_t count = std::min(chunk.size(), input.size());
          std::copy_n(input.begin(), count, chunk.begin());
          input = input.subspan(count);
          return count;
        },
        [&](std::span<const To> items) { output.insert(output.end(), items.begin(), items.end()); },
        0, std::ssize(input));
    return output;
  }

  /// Runs an input of any length in constant memory, with copies overlapping kernels. `source` puts
  /// items at the start of a span of `chunk` and returns how many, or 0 at the end. `sink` gets the
  /// output in order. Both run on this thread. A `chunk` of 0 picks a size for the device.
  void stream(const std::function<std::size_t(std::span<From>)>& source,
              const std::function<void(std::span<const To>)>& sink, std::int64_t chunk = 0,
              Location where = Location::current()) {
    const builder::CalledFrom call(where);
    stream_raw(source, sink, chunk, INT64_MAX);
  }

  /// Gives `queue` the work for a whole input that is on the device, or for its last chunk. Returns
  /// the start of `output` that this fills.
  View<To> enqueue(const Queue& queue, const View<To>& output, const View<From>& input,
                   Location where = Location::current()) {
    const builder::CalledFrom call(where);
    return View<To>(detail::flow::enqueue(*engine_, queue, output.raw(), input.raw(), true));
  }

  /// The same for a chunk that is not the last. Later work on the queue may overwrite `input`.
  [[nodiscard]] View<To> enqueue_chunk(const Queue& queue, const View<To>& output,
                                       const View<From>& input,
                                       Location where = Location::current()) {
    const builder::CalledFrom call(where);
    return View<To>(detail::flow::enqueue(*engine_, queue, output.raw(), input.raw(), false));
  }

  /// The size that `output` needs for the next chunk: what comes out if that is the last.
  [[nodiscard]] std::int64_t room(std::int64_t chunk_size) const {
    return detail::flow::room(*engine_, chunk_size);
  }

  /// Abandons an input whose last chunk has not come.
  void reset() { detail::flow::reset(*engine_); }

  /// What it holds on the device, apart from the chunks of a `stream` that is under way.
  [[nodiscard]] std::int64_t memory_bytes() const { return detail::flow::memory_bytes(*engine_); }

 private:
  template <class Source, class Sink>
  void stream_raw(const Source& source, const Sink& sink, std::int64_t chunk, std::int64_t most) {
    detail::flow::stream(
        *engine_,
        [&](std::span<std::byte> bytes) {
          return source({reinterpret_cast<From*>(bytes.data()), bytes.size() / sizeof(From)});
        },
        [&](std::span<const std::byte> bytes) {
          sink({reinterpret_cast<const To*>(bytes.data()), bytes.size() / sizeof(To)});
        },
        chunk, most);
  }

  detail::Held<detail::flow::Engine> engine_;
};

}  // namespace crosslane::pipelines
