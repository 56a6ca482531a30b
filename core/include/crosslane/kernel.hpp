#pragma once

#include <crosslane/memory.hpp>
#include <crosslane/traits.hpp>

#include <cstring>
#include <string>
#include <vector>

namespace crosslane {

/// This item's position in the launch.
inline Index item(int dimension = 0, Location where = Location::current()) {
  return Index(builder::coordinate(builder::Coordinate::item, dimension, where));
}

/// The size of the launch: the extent it was given, or all that its `Groups` cover.
inline Index extent(int dimension = 0, Location where = Location::current()) {
  return Index(builder::coordinate(builder::Coordinate::extent, dimension, where));
}

/// A number that changes a kernel's speed but not its meaning, read while the kernel is traced.
/// `DeviceOptions::tunables` overrides it, under the key "kernel.name" or "name". The tunable
/// "group_size" of an item kernel sets the size of the groups that it runs in.
int tunable(std::string_view name, int default_value, Location where = Location::current());

/// The same, with the other values that the tuner may try, and then give it on this device.
int tunable(std::string_view name, int default_value, const std::vector<int>& candidates,
            Location where = Location::current());

/// States a rule that the tunables must keep. The tuner passes over values that break it; a launch
/// with them throws a `UsageError` that quotes the rule.
void constraint(bool holds, std::string_view rule, Location where = Location::current());

/// A kernel parameter that is known on the host while the kernel is traced, so that it can size
/// arrays and unroll loops. Each distinct value compiles the kernel anew.
template <class T>
class Fixed {
  static_assert(Scalar<T> || std::has_unique_object_representations_v<T>,
                "A Fixed argument is compared by its bytes: use scalars, enums, or structs of "
                "integers without padding.");

 public:
  explicit Fixed(const T& value) : value_(value) {}
  operator const T&() const { return value_; }
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }

 private:
  T value_;
};

namespace detail {

template <class P>
struct Parameter {
  static_assert(never<P>, "A kernel's parameters are In, Out, InOut, Value and Fixed.");
};

template <class T, int Dimensions, Access access>
struct Parameter<Argument<T, Dimensions, access>> {
  static auto trace(std::string_view& /*fixed*/) {
    return Argument<T, Dimensions, access>(
        builder::buffer_parameter(access, Dimensions, sizeof(T), {}));
  }
};

template <class T>
struct Parameter<Value<T>> {
  static Value<T> trace(std::string_view& /*fixed*/) {
    return build_from_scalars<T>(
        [](Type type, std::size_t) { return builder::scalar_parameter(type, {}); });
  }
};

template <class T>
struct Parameter<Fixed<T>> {
  static Fixed<T> trace(std::string_view& fixed) {
    T value;
    std::memcpy(&value, fixed.data(), sizeof(T));
    fixed.remove_prefix(sizeof(T));
    return Fixed<T>(value);
  }
};

/// A function of the parameters P, as the builder runs it.
template <class Function, class... P>
struct TypedFunction {
  /// `fixed` holds the bytes of the `Fixed` arguments.
  void operator()([[maybe_unused]] std::string_view fixed) const {
    // Braces make the parameters in order, which a call would not.
    std::tuple<P...> parameters{Parameter<P>::trace(fixed)...};
    std::apply(function, parameters);
  }

  Function function;
};

template <class... P>
using KernelFunction = void(std::remove_cvref_t<P>...);

template <class Function>
struct SignatureOf : SignatureOf<decltype(&Function::operator())> {};
template <class Class, class... P>
struct SignatureOf<void (Class::*)(P...) const> {
  using Is = KernelFunction<P...>;
};
template <class... P>
struct SignatureOf<void (*)(P...)> {
  using Is = KernelFunction<P...>;
};

}  // namespace detail

template <class Signature>
class Kernel;

/// A function over traced values. It runs on the host at the first launch for each device and set
/// of `Fixed` arguments. It runs again at later ones, to see that nothing that it reads on the host
/// has changed, so what it refers to must outlive it. Copies share their compiled code.
template <class... P>
class Kernel<void(P...)> {
  // Checks the parameters here, where the compiler still names the user's line.
  static_assert((std::is_empty_v<detail::Parameter<P>> && ...));

 public:
  template <std::invocable<P&...> Function>
  Kernel(std::string name, Function function, KernelOptions options = {},
         Location where = Location::current())
      : kernel_(std::move(name), detail::TypedFunction<Function, P...>{std::move(function)},
                options, where) {}

  [[nodiscard]] const std::string& name() const { return kernel_.name(); }
  [[nodiscard]] const auto& raw() const { return kernel_.definition(); }

 private:
  builder::Kernel kernel_;
};

template <class Function>
Kernel(std::string, Function, KernelOptions = {})
    -> Kernel<typename detail::SignatureOf<Function>::Is>;

namespace detail {

/// For kernels that run none of the program's code.
inline constexpr KernelOptions closed_kernel{.trace_once = true};

/// Such a kernel, for a static variable.
template <class Function, class Is = Kernel<typename SignatureOf<Function>::Is>>
const Is& lasting_kernel(std::string name, Function function,
                         Location where = Location::current()) {
  return lasting(Is(std::move(name), std::move(function), closed_kernel, where));
}

}  // namespace detail

}  // namespace crosslane
