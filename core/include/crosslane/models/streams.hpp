#pragma once

// Shaped streams, kernels that are applied to each of their elements, and reductions.

#include <crosslane/crosslane.hpp>
#include <crosslane/models/detail/stream_calls.hpp>

namespace crosslane {

/// Elements on a device, in 1 to 3 dimensions. Copies and blocks refer to the same memory.
template <Storable T>
class Stream {
  static_assert(!std::is_same_v<T, bool>, "Keep truth values in a stream of std::uint8_t.");

 public:
  /// No elements, on no device.
  Stream() { raw_.view.element_bytes = sizeof(T); }
  explicit Stream(detail::RawStream raw) : raw_(std::move(raw)) {}

  /// Unwritten elements.
  Stream(const Device& device, Extent shape, Location where = Location::current())
      : raw_(detail::new_stream(device, shape, sizeof(T), where)) {}

  /// A copy of the host's elements, which lie row after row.
  Stream(const Device& device, Extent shape, std::span<const T> host,
         Location where = Location::current())
      : Stream(device, shape, where) {
    write(host, where);
  }

  Stream(const Device& device, std::span<const T> host, Location where = Location::current())
      : Stream(device, host.size(), host, where) {}

  /// The memory of a view, without a copy.
  template <int Dimensions>
  Stream(const Device& device, const View<T, Dimensions>& view)
      : raw_(detail::stream_over(device, view.raw())) {}

  [[nodiscard]] Extent shape() const { return View<T, 3>(raw_.view).extent(); }
  [[nodiscard]] std::int64_t size() const { return raw_.view.size(); }

  /// The part that starts at `origin`.
  [[nodiscard]] Stream block(Offset origin, Extent size,
                             Location where = Location::current()) const {
    return Stream(detail::block_of_stream(raw_, origin, size, where));
  }

  /// Waits for the device, then copies the elements, row after row.
  [[nodiscard]] std::vector<T> read() const { return View<T, 3>(raw_.view).read(); }
  void read(std::span<T> host) const { View<T, 3>(raw_.view).read(host); }
  void write(std::span<const T> host, Location where = Location::current()) const {
    detail::write_stream(raw_, std::as_bytes(host), where);
  }

  void fill(const T& value, Location where = Location::current()) const;

  /// The same memory, for kernels and algorithms.
  template <int Dimensions = 1>
  [[nodiscard]] View<T, Dimensions> view(Location where = Location::current()) const {
    return View<T, Dimensions>(detail::with_dimensions(raw_.view, Dimensions, where));
  }

  [[nodiscard]] const detail::RawStream& raw() const { return raw_; }

 private:
  detail::RawStream raw_;
};

template <class Host>
Stream(const Device&, const Host&) -> Stream<std::remove_const_t<detail::ElementOf<const Host>>>;
template <class Host>
Stream(const Device&, Extent, const Host&)
    -> Stream<std::remove_const_t<detail::ElementOf<const Host>>>;

/// A stream kernel's element of a stream that it only writes. It starts as zero.
template <Storable T>
class StreamOut : public Var<T> {
 public:
  using Var<T>::operator=;
};

namespace detail {

template <class T>
struct StreamOrNumber : StreamArgument {
  StreamOrNumber(const Stream<T>& elements)
      : StreamArgument{StreamRole::element, &elements.raw()} {}

  template <class Host>
    requires std::same_as<Host, T> || HostNumberFor<Host, T>
  StreamOrNumber(const Host& number) {
    if constexpr (Integer<Host> && Integer<T>) {
      if (std::cmp_not_equal(+number, +static_cast<T>(number))) {
        throw UsageError(std::to_string(number) + " does not fit the stream kernel's parameter");
      }
    }
    for_each_scalar<T>(static_cast<T>(number), [&](auto scalar, std::size_t) {
      scalars.push_back(builder::literal(scalar));
    });
  }
};

template <class T, StreamRole given_role, Access given_access, int given_dimensions = 0>
struct StreamOnly : StreamArgument {
  StreamOnly(const Stream<T>& elements)
      : StreamArgument{given_role, &elements.raw(), given_access, given_dimensions} {}
};

template <class T>
Value<T> load_own_element(const TracedStreams& streams, std::size_t parameter) {
  return build_from_scalars<T>([&](Type type, std::size_t offset) {
    if (streams.is_number(parameter)) return builder::scalar_parameter(type);
    return builder::load(streams.place(parameter, offset), type);
  });
}

template <class T>
struct StoresOwnElement {
  static void leave(const TracedStreams& streams, std::size_t parameter, const Var<T>& element) {
    for_each_scalar<T>(element, [&](const auto& scalar, std::size_t offset) {
      builder::store(streams.place(parameter, offset), scalar.held());
    });
  }
};

struct StoresNothing {
  template <class X>
  static void leave(const TracedStreams& /*streams*/, std::size_t /*parameter*/, const X& /*x*/) {}
};

template <class P>
struct StreamParameter {
  static_assert(never<P>,
                "A stream kernel's parameters are Value<T>, StreamOut<T>&, Var<T>&, In, Out and "
                "InOut. StreamOut and Var need the &.");
};

template <class P>
struct StreamParameter<const P&> : StreamParameter<P> {};

template <class T>
struct StreamParameter<Value<T>> : StoresNothing {
  using Host = StreamOrNumber<T>;
  static Value<T> enter(const TracedStreams& streams, std::size_t parameter) {
    return load_own_element<T>(streams, parameter);
  }
};

template <class T>
struct StreamParameter<StreamOut<T>&> : StoresOwnElement<T> {
  using Host = StreamOnly<T, StreamRole::element, Access::write>;
  static StreamOut<T> enter(const TracedStreams& /*streams*/, std::size_t /*parameter*/) {
    return StreamOut<T>();
  }
};

template <class T>
struct StreamParameter<Var<T>&> : StoresOwnElement<T> {
  using Host = StreamOnly<T, StreamRole::element, Access::read_write>;
  static Var<T> enter(const TracedStreams& streams, std::size_t parameter) {
    return {load_own_element<T>(streams, parameter), Location{}};
  }
};

template <class T, int Dimensions, Access access>
struct StreamParameter<Argument<T, Dimensions, access>> : StoresNothing {
  using Host = StreamOnly<T, StreamRole::whole, access, Dimensions>;
  static auto enter(const TracedStreams& streams, std::size_t parameter) {
    return Argument<T, Dimensions, access>(streams.buffer(parameter));
  }
};

/// Unlike `SignatureOf`, it keeps references.
template <class Function>
struct StreamSignature : StreamSignature<decltype(&Function::operator())> {};
template <class Class, class... P>
struct StreamSignature<void (Class::*)(P...) const> : std::type_identity<void(P...)> {};
template <class... P>
struct StreamSignature<void (*)(P...)> : std::type_identity<void(P...)> {};

}  // namespace detail

template <class Signature>
class StreamKernel;

/// A function that a call applies to each element of some streams:
///
///     const xl::StreamKernel add{"add", [](xl::Value<float> a, xl::Value<float> b,
///                                          xl::StreamOut<float>& sum) { sum = a + b; }};
///     add(a, b, sum);
///
/// A `Value` takes a stream or a number, a `StreamOut&` is written and a `Var&` is updated. `In`
/// gathers from all of a stream, and `Out` and `InOut` scatter. Copies share their compiled code.
template <class... P>
class StreamKernel<void(P...)> {
  static_assert((std::is_empty_v<detail::StreamParameter<P>> && ...));
  static_assert(sizeof...(P) <= detail::most_stream_parameters,
                "A stream kernel has at most 16 parameters; put numbers into a struct.");

 public:
  template <std::invocable<P&...> Function>
  StreamKernel(std::string name, Function function, KernelOptions options = {},
               Location where = Location::current())
      : kernel_(
            std::move(name),
            [function](std::string_view form) {
              trace(function, detail::TracedStreams(form), std::index_sequence_for<P...>{});
            },
            options, where) {}

  /// Gives the work to the queue of the streams' device.
  void operator()(const typename detail::StreamParameter<P>::Host&... arguments,
                  Location where = Location::current()) const {
    const std::array<detail::StreamArgument, sizeof...(P)> raw{arguments...};
    detail::launch_on_streams(kernel_, raw, where);
  }

 private:
  template <class Function, std::size_t... K>
  static void trace(const Function& function, const detail::TracedStreams& streams,
                    std::index_sequence<K...> /*parameters*/) {
    // Braces make the parameters in order, which a call would not.
    std::tuple<std::remove_cvref_t<P>...> given{detail::StreamParameter<P>::enter(streams, K)...};
    std::apply(function, given);
    (detail::StreamParameter<P>::leave(streams, K, std::get<K>(given)), ...);
  }

  builder::Kernel kernel_;
};

template <class Function>
StreamKernel(std::string, Function, KernelOptions = {})
    -> StreamKernel<typename detail::StreamSignature<Function>::type>;

template <Storable T>
void Stream<T>::fill(const T& value, Location where) const {
  static const auto& kernel =
      detail::lasting(StreamKernel{"fill", [](Value<T> from, StreamOut<T>& to) { to = from; }});
  kernel(value, *this, where);
}

/// Combines the elements of a stream, or those along one axis. Copies share their compiled code.
template <Storable T>
class StreamReduction {
 public:
  /// `combine` must be commutative and associative, and leave a value as it is when the other is
  /// `identity`.
  template <std::invocable<Value<T>, Value<T>> Combine>
  StreamReduction(std::string name, const T& identity, Combine combine) {
    std::vector<detail::ReducedField> fields;
    detail::for_each_scalar<T>(identity, [&](auto scalar, std::size_t offset) {
      fields.push_back({offset, builder::literal(scalar)});
    });
    const auto combine_scalars = [combine](Scalars left, Scalars right) {
      const Value<T> first = detail::from_scalars<T>(left);
      return detail::scalars_of<T>(combine(first, detail::from_scalars<T>(right)));
    };
    reducer_ = new_stream_reducer(std::move(name), std::move(fields), combine_scalars);
  }

  /// All elements as one. It waits for the device.
  [[nodiscard]] T operator()(const Stream<T>& stream, Location where = Location::current()) const {
    T result;
    reduce_to_host(*reducer_, stream.raw(), std::as_writable_bytes(std::span(&result, 1)), where);
    return result;
  }

  /// All elements into a stream of one, without waiting.
  void operator()(const Stream<T>& stream, const Stream<T>& result,
                  Location where = Location::current()) const {
    reduce_stream(*reducer_, stream.raw(), {}, &result.raw(), where);
  }

  /// A new stream, in which `axis` has a length of 1.
  [[nodiscard]] Stream<T> operator()(const Stream<T>& stream, Axis axis,
                                     Location where = Location::current()) const {
    return Stream<T>(reduce_stream(*reducer_, stream.raw(), axis, nullptr, where));
  }

  /// Into `result`, which has the other axes' lengths in their order, with or without the 1.
  void operator()(const Stream<T>& stream, Axis axis, const Stream<T>& result,
                  Location where = Location::current()) const {
    reduce_stream(*reducer_, stream.raw(), axis, &result.raw(), where);
  }

 private:
  using Scalars = std::span<const builder::Value>;

  detail::Held<detail::StreamReducer> reducer_;
};

}  // namespace crosslane
