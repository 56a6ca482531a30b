#pragma once

#include <crosslane/buffer.hpp>
#include <crosslane/kernel.hpp>

namespace crosslane {

/// The size of a launch of a group kernel, counted in groups.
struct Groups : Extent {
  using Extent::Extent;
};

/// The second argument of `launch`: a number, `{x, y}`, `{x, y, z}`, an `Extent` or `Groups`.
struct LaunchSize {
  LaunchSize(Extent items, Location location = Location::current())
      : extent(items), where(location) {}
  LaunchSize(Groups groups, Location location = Location::current())
      : extent(groups), counts_groups(true), where(location) {}
  template <Integer X, Integer Y = int, Integer Z = int>
  LaunchSize(X x, Y y = 1, Z z = 1, Location location = Location::current())
      : extent(x, y, z), where(location) {}

  Extent extent;
  bool counts_groups = false;
  Location where;
};

namespace detail {

class ArgumentList;
struct QueueState;
struct EventState;

/// A number that was given for an integer type which does not hold it.
struct Misfit {
  long double given;
  Type type;
};

/// The arguments of one launch, in the order of the kernel's parameters.
struct RawArguments {
  std::vector<const RawView*> views;
  std::vector<std::uint64_t> scalars;
  std::string fixed;
  std::optional<Misfit> misfit;
  /// What they were made from, if no compiler has held that against the parameters.
  const builder::Arguments* unchecked = nullptr;
};

/// The argument for an integer parameter. It remembers if the conversion changed the number.
template <Integer T>
class WholeNumber {
 public:
  WholeNumber() = default;

  template <std::convertible_to<T> X>
  WholeNumber(const X& given) {
    if constexpr (std::is_arithmetic_v<X> || std::is_enum_v<X>) {
      if (!holds(+given)) {
        misfit_ = {static_cast<long double>(given), type_of<T>};
        return;
      }
    }
    value_ = static_cast<T>(given);
  }

  T taken_for(RawArguments& arguments) const {
    if (misfit_) arguments.misfit = misfit_;
    return value_;
  }

 private:
  template <class X>
  static bool holds(X given) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_floating_point_v<X>) {
      const X beyond = static_cast<X>((Limits::max() >> 1U) + 1) * 2;
      return given >= static_cast<X>(Limits::min()) && given < beyond &&
             static_cast<X>(static_cast<T>(given)) == given;
    } else {
      const auto converted = static_cast<T>(given);
      return static_cast<X>(converted) == given && (converted > 0) == (given > 0);
    }
  }

  T value_ = 0;
  std::optional<Misfit> misfit_;
};

template <class P>
struct HostArgument;

template <class T, int Dimensions, Access access>
struct HostArgument<Argument<T, Dimensions, access>> {
  using Is = View<T, Dimensions>;
  static void add(RawArguments& arguments, const Is& view) {
    arguments.views.push_back(&view.raw());
  }
};

template <class T>
struct HostArgument<Value<T>> {
  using Is = T;
  static void add(RawArguments& arguments, const T& value) {
    for_each_scalar<T>(value, [&](auto scalar, std::size_t) {
      std::memcpy(&arguments.scalars.emplace_back(), &scalar, sizeof(scalar));
    });
  }
};

template <Integer T>
struct HostArgument<Value<T>> {
  using Is = WholeNumber<T>;
  static void add(RawArguments& arguments, const Is& number) {
    const T value = number.taken_for(arguments);
    std::memcpy(&arguments.scalars.emplace_back(), &value, sizeof(value));
  }
};

template <class T>
struct HostArgument<Fixed<T>> {
  using Is = T;
  static void add(RawArguments& arguments, const T& value) {
    arguments.fixed.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
};

template <Integer T>
struct HostArgument<Fixed<T>> {
  using Is = WholeNumber<T>;
  static void add(RawArguments& arguments, const Is& number) {
    const T value = number.taken_for(arguments);
    arguments.fixed.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
};

template <class P>
using HostType = typename HostArgument<P>::Is;

}  // namespace detail

/// A point in a queue's work.
class Event {
 public:
  /// Blocks until the queue has got there.
  void wait() const;

  /// The time between two events of one device, by the device's clock. Waits for both.
  [[nodiscard]] double seconds_since(const Event& earlier) const;

 private:
  friend class Queue;
  explicit Event(std::shared_ptr<detail::EventState> state) : state_(std::move(state)) {}
  detail::Held<detail::EventState> state_;
};

/// Work for a device, done in the order given, possibly after the calls return. Copies refer to
/// the same queue, and any thread may use it.
class Queue {
 public:
  explicit Queue(std::shared_ptr<detail::QueueState> state) : state_(std::move(state)) {}

  /// Runs `kernel` over `size`, compiling it first if need be. An `In`, `Out` or `InOut` parameter
  /// takes a `View`; a `Value<T>` or `Fixed<T>` takes a T, or for an integer T any number that it
  /// holds exactly.
  template <class... P>
  void launch(const Kernel<void(P...)>& kernel, const LaunchSize& size,
              const detail::HostType<P>&... arguments) const {
    detail::RawArguments raw;
    raw.views.reserve(sizeof...(P));
    raw.scalars.reserve(sizeof...(P));
    (detail::HostArgument<P>::add(raw, arguments), ...);
    launch_raw(kernel.raw(), size, raw);
  }

  /// Copies from the host, which must leave `from` alone until the queue has got past the copy.
  template <class T, int Dimensions>
  void write(const View<T, Dimensions>& to, std::type_identity_t<std::span<const T>> from) const {
    write_raw(to.raw(), std::as_bytes(from));
  }

  /// A temporary would be gone before the copy.
  template <class T, int Dimensions>
  void write(const View<T, Dimensions>& to, std::vector<T>&& from) const = delete;

  /// Copies to the host, which must leave `to` alone until the queue has got past the copy.
  template <class T, int Dimensions>
  void read(std::type_identity_t<std::span<T>> to, const View<T, Dimensions>& from) const {
    read_raw(std::as_writable_bytes(to), from.raw());
  }

  /// Copies between two views of the same shape that do not overlap.
  template <class T, int Dimensions>
  void copy(const View<T, Dimensions>& to, const View<T, Dimensions>& from) const {
    copy_raw(to.raw(), from.raw());
  }

  /// Gives every element of `to` the bits of `value`.
  template <class T, int Dimensions>
  void fill(const View<T, Dimensions>& to, const std::type_identity_t<T>& value) const {
    fill_raw(to.raw(), &value, alignof(T));
  }

  /// Marks the end of the work given so far.
  [[nodiscard]] Event record() const;

  /// Holds later work back until `event`, of any queue, has happened.
  void wait(const Event& event) const;

  /// Blocks until all work given so far is done.
  void finish() const;

 private:
  friend class Device;
  friend class Native;
  friend class Recording;
  friend class detail::ArgumentList;
  friend struct detail::RawView;
  friend void builder::launch(const Queue& queue, const builder::Kernel& kernel,
                              const LaunchSize& size, const builder::Arguments& arguments);

  void launch_raw(const detail::Held<const detail::KernelDefinition>& kernel,
                  const LaunchSize& size, const detail::RawArguments& arguments) const;
  void write_raw(const detail::RawView& to, std::span<const std::byte> from) const;
  void read_raw(std::span<std::byte> to, const detail::RawView& from) const;
  void copy_raw(const detail::RawView& to, const detail::RawView& from) const;
  void fill_raw(const detail::RawView& to, const void* element, std::size_t alignment) const;

  detail::Held<detail::QueueState> state_;
};

}  // namespace crosslane
