#pragma once

// The operators of traced scalars. Not for use by programs.

#include <crosslane/detail/embedding.hpp>

#include <concepts>
#include <limits>

namespace crosslane {

template <class T>
class Value;

/// A `Value`, a `Var`, an element of memory or a struct of them.
template <class X>
concept Traced = requires { typename X::TracedType; };

template <class X>
concept TracedScalar = Traced<X> && Scalar<typename X::TracedType>;

namespace detail {

template <class...>
inline constexpr bool never = false;

/// The only implicit conversions between traced types: an integer to one that holds all its values.
template <class From, class To>
concept Widens = std::same_as<From, To> ||
                 (Integer<From> && Integer<To> &&
                  std::numeric_limits<From>::digits <= std::numeric_limits<To>::digits &&
                  (std::is_signed_v<To> || std::is_unsigned_v<From>));

/// For an empty pack of last parameters. Of two templates that match alike, one with such a pack
/// gives way to the other.
template <class X>
concept Yielding = never<X>;

/// An `int` may be a truth, since `&` and `|` make one of two plain `bool`s. It must be 0 or 1.
template <class Host>
concept HostTruth = std::same_as<Host, bool> || std::same_as<Host, int>;

template <class Host, class To>
concept HostNumberFor =
    (HostTruth<Host> && std::same_as<To, bool>) || (Integer<Host> && Number<Computed<To>>) ||
    (Real<Computed<Host>> && Real<Computed<To>>);

/// An operator cannot have a default argument, so its operands capture the user's line instead.
template <Leaf T>
struct Operand {
  template <TracedScalar X>
    requires Widens<typename X::TracedType, Computed<T>>
  Operand(const X& traced, Location location = Location::current())
      : handle(builder::convert(traced.held(location), type_of<T>, location)), where(location) {}

  template <HostNumberFor<T> Host>
  Operand(Host number, Location location = Location::current())
      : handle(builder::constant(type_of<T>, builder::literal(number), location)),
        where(location) {}

  builder::Value handle;
  Location where;
};

/// Any integer, traced or not, converted to T: an index, a lane or a shift count.
template <Integer T>
struct AnyInteger {
  template <TracedScalar X>
    requires Integer<typename X::TracedType>
  AnyInteger(const X& traced, Location location = Location::current())
      : handle(builder::convert(traced.handle(location), type_of<T>, location)), where(location) {}

  template <Integer Host>
  AnyInteger(Host number, Location location = Location::current())
      : handle(builder::constant(type_of<T>, builder::literal(static_cast<T>(number)), location)),
        where(location) {}

  builder::Value handle;
  Location where;
};

/// A traced scalar holds a T, and its `handle` is that as a `Computed<T>`.
template <class T>
builder::Value computed_handle(builder::Value held, Location where) {
  return Real16<T> ? builder::convert(held, Type::f32, where) : held;
}

template <Scalar Result, class First, class... Rest>
Value<Result> compute(Op op, const First& first, const Rest&... rest) {
  return Value<Result>(builder::apply(op, {first.handle, rest.handle...}, first.where));
}

// The operators are friends of these bases, so that any traced operand brings them into scope.

template <class T>
struct NumberOperators {
  using In = Operand<T>;
  // Named through T because Value is not complete yet.
  using Truth = Value<std::enable_if_t<Scalar<T>, bool>>;

  friend Value<T> operator+(In a, In b) { return compute<T>(Op::add, a, b); }
  friend Value<T> operator-(In a, In b) { return compute<T>(Op::subtract, a, b); }
  friend Value<T> operator*(In a, In b) { return compute<T>(Op::multiply, a, b); }
  friend Value<T> operator/(In a, In b) { return compute<T>(Op::divide, a, b); }
  friend Value<T> operator-(In a) { return compute<T>(Op::negate, a); }
  friend Truth operator==(In a, In b) { return compute<bool>(Op::equal, a, b); }
  friend Truth operator!=(In a, In b) { return compute<bool>(Op::not_equal, a, b); }
  friend Truth operator<(In a, In b) { return compute<bool>(Op::less, a, b); }
  friend Truth operator>(In a, In b) { return compute<bool>(Op::less, b, a); }
  friend Truth operator<=(In a, In b) { return compute<bool>(Op::less_equal, a, b); }
  friend Truth operator>=(In a, In b) { return compute<bool>(Op::less_equal, b, a); }
};

template <class T>
struct BitOperators {
  friend Value<T> operator&(Operand<T> a, Operand<T> b) { return compute<T>(Op::bit_and, a, b); }
  friend Value<T> operator|(Operand<T> a, Operand<T> b) { return compute<T>(Op::bit_or, a, b); }
  friend Value<T> operator^(Operand<T> a, Operand<T> b) { return compute<T>(Op::bit_xor, a, b); }
};

template <class T>
struct IntegerOperators : NumberOperators<T>, BitOperators<T> {
  using In = Operand<T>;

  friend Value<T> operator%(In a, In b) { return compute<T>(Op::remainder, a, b); }
  friend Value<T> operator~(In a) { return compute<T>(Op::bit_not, a); }
};

template <class T>
struct BoolOperators : BitOperators<T> {
  using In = Operand<T>;

  friend Value<T> operator==(In a, In b) { return compute<T>(Op::equal, a, b); }
  friend Value<T> operator!=(In a, In b) { return compute<T>(Op::not_equal, a, b); }
};

template <Scalar T>
struct TracedBase
    : std::conditional_t<Real<T>, NumberOperators<T>,
                         std::conditional_t<Integer<T>, IntegerOperators<T>, BoolOperators<T>>> {
  using TracedType = T;

  template <class Unused = void>
  explicit operator bool() const {
    static_assert(never<Unused>,
                  "A traced value has no truth on the host. Write xl::if_(condition, [&] { ... }), "
                  "xl::while_(...) or xl::select(condition, a, b).");
    return false;
  }
};

template <class X>
struct ScalarOf {
  using Is = X;
};
template <Traced X>
struct ScalarOf<X> {
  using Is = typename X::TracedType;
};

/// The type that a traced value stands for, or a host number's own.
template <class X>
using TypeOf = typename ScalarOf<std::remove_cvref_t<X>>::Is;

/// The type in which two operands meet: the traced one's, or the wider of two traced ones.
template <class A, class B>
using Common = std::conditional_t<
    Traced<A> && Traced<B>, std::conditional_t<Widens<TypeOf<A>, TypeOf<B>>, TypeOf<B>, TypeOf<A>>,
    std::conditional_t<Traced<B> || (Integer<A> && Real<B>), TypeOf<B>, TypeOf<A>>>;

template <class X>
concept TracedInteger = TracedScalar<X> && Integer<TypeOf<X>>;

template <class X>
concept TracedReal = TracedScalar<X> && Real<TypeOf<X>>;

template <class X>
concept TracedBool = TracedScalar<X> && std::same_as<TypeOf<X>, bool>;

}  // namespace detail

// An exact match, so that the host's own ! is not a candidate.
template <detail::TracedBool X>
auto operator!(const X& truth) {
  using T = detail::TypeOf<X>;
  return detail::compute<T>(detail::Op::bit_not, detail::Operand<T>(truth, Location{}));
}

// A shift has the type of its left operand, whatever the type of the count.

template <detail::TracedInteger X>
auto operator<<(const X& bits, detail::AnyInteger<detail::TypeOf<X>> count) {
  using T = detail::TypeOf<X>;
  return detail::compute<T>(detail::Op::shift_left, detail::Operand<T>(bits, count.where), count);
}

template <detail::TracedInteger X>
auto operator>>(const X& bits, detail::AnyInteger<detail::TypeOf<X>> count) {
  using T = detail::TypeOf<X>;
  return detail::compute<T>(detail::Op::shift_right, detail::Operand<T>(bits, count.where), count);
}

}  // namespace crosslane
