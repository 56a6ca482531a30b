#pragma once

#include <crosslane/detail/operators.hpp>

#include <utility>

namespace crosslane {

/// A number that exists on the device. Operators on it record what the kernel computes; outside a
/// kernel they compute it.
///
/// Assigning to a Value gives its name a new meaning from there on, which suits host loops. To
/// change something from inside a traced branch or loop, use a `Var`.
template <class T>
class Value : public detail::TracedBase<Computed<T>> {
 public:
  /// Zero.
  Value(Location where = Location::current()) : Value(detail::Operand<T>(T{}, where).handle) {}

  template <class X>
    requires std::constructible_from<detail::Operand<T>, const X&, Location>
  Value(const X& source, Location where = Location::current())
      : Value(detail::Operand<T>(source, where).handle) {}

  Value(const Value&) = default;
  explicit Value(builder::Value value) : value_(value) {}
  ~Value() = default;

  Value& operator=(const Value&) & = default;

  [[nodiscard]] builder::Value held(Location /*where*/ = {}) const { return value_; }
  [[nodiscard]] builder::Value handle(Location where = {}) const {
    return detail::computed_handle<T>(value_, where);
  }

  /// Outside a kernel, the number.
  template <std::same_as<Computed<T>> Plain>
    requires Number<Plain>
  explicit operator Plain() const {
    return detail::number_in<Plain>(detail::host_number(handle()));
  }

 private:
  detail::Home<detail::Binding::value> home_;
  builder::Value value_;
};

/// A position in a launch or a buffer.
using Index = Value<std::int64_t>;

/// A variable of one item, which traced branches and loops may change.
template <class T>
class Var : public detail::TracedBase<Computed<T>> {
 public:
  /// Zero.
  Var(Location where = Location::current()) : Var(T{}, where) {}

  template <class X>
    requires std::constructible_from<detail::Operand<T>, const X&, Location>
  Var(const X& initial, Location where = Location::current())
      : variable_(builder::declare(detail::Operand<T>(initial, where).handle, where)) {}

  /// A new variable that starts with the other's present value.
  Var(const Var& other, Location where = Location::current())
      : variable_(builder::declare(other.held(where), where)) {}

  /// As a copy, except that a `std::vector` that grows keeps its variables, even inside a branch.
  Var(Var&& other) noexcept : variable_(detail::move_variable(other.variable_)) {}
  ~Var() { detail::drop_variable(variable_); }

  // Assignments do not nest, so that no kernel depends on the order in which a compiler evaluates
  // operands.
  void operator=(detail::Operand<T> value) { detail::assign(variable_, value.handle, value.where); }

  // A template in place of the copy assignment, so that a number prefers the one above.
  template <class = void>
  Var& operator=(const Var& other) {
    *this = detail::Operand<T>(other, Location{});
    return *this;  // The algorithms of std::ranges ask for it.
  }
  void operator=(const volatile Var&) = delete;

  [[nodiscard]] builder::Value held(Location where = {}) const {
    return builder::read(variable_, where);
  }
  [[nodiscard]] builder::Value handle(Location where = {}) const {
    return detail::computed_handle<T>(held(where), where);
  }

  /// Outside a kernel, the number.
  template <std::same_as<Computed<T>> Plain>
    requires Number<Plain>
  explicit operator Plain() const {
    return detail::number_in<Plain>(detail::host_number(handle()));
  }

 private:
  builder::Variable variable_;
};

template <Traced X>
Value(const X&) -> Value<detail::TypeOf<X>>;
template <detail::Leaf T>
Value(T) -> Value<Computed<T>>;
template <Traced X>
Var(const X&) -> Var<detail::TypeOf<X>>;
template <detail::Leaf T>
Var(T) -> Var<Computed<T>>;

/// Converts between scalar types. Integers wrap; a float goes toward zero and saturates, and NaN
/// becomes 0; anything but zero is true.
template <detail::Leaf To, TracedScalar X>
Value<To> cast(const X& value, Location where = Location::current()) {
  return Value<To>(builder::convert(value.handle(where), detail::type_of<To>, where));
}

/// The same bits as another type of the same size.
template <detail::NumberOrReal16 To, TracedScalar X>
  requires(sizeof(To) == sizeof(detail::TypeOf<X>) && Number<detail::TypeOf<X>>)
Value<To> bit_cast(const X& value, Location where = Location::current()) {
  return Value<To>(builder::bit_cast(value.handle(where), detail::type_of<To>, where));
}

template <Integer To, Real16 T>
  requires(sizeof(To) == sizeof(T))
Value<To> bit_cast(const Value<T>& value, Location where = Location::current()) {
  return Value<To>(builder::bit_cast(value.held(), detail::type_of<To>, where));
}

/// `condition ? a : b`, where both arms are evaluated.
template <class A, class B, Scalar T = detail::Common<A, B>>
Value<T> select(detail::Operand<bool> condition, const A& a, const B& b) {
  const detail::Operand<T> if_true(a, condition.where);
  const detail::Operand<T> if_false(b, condition.where);
  return detail::compute<T>(detail::Op::select, condition, if_true, if_false);
}

// The same three for plain numbers.

template <detail::Leaf To, detail::Leaf From, detail::Yielding... None>
To cast(From number, None... /*none*/) {
  if constexpr (Real<Computed<From>> && Integer<To>) {
    return detail::number_in<To>(builder::converted(builder::literal(number), detail::type_of<To>));
  } else {
    return static_cast<To>(number);
  }
}

template <detail::NumberOrReal16 To, detail::NumberOrReal16 From, detail::Yielding... None>
  requires(sizeof(To) == sizeof(From))
To bit_cast(From number, None... /*none*/) {
  return std::bit_cast<To>(number);
}

template <detail::HostTruth Truth, Scalar A, Scalar B, detail::Yielding... None>
std::common_type_t<A, B> select(Truth condition, A a, B b, None... /*none*/) {
  using T = std::common_type_t<A, B>;
  return condition ? static_cast<T>(a) : static_cast<T>(b);
}

namespace detail {

/// Something that can be read and then assigned to.
template <class X>
concept UpdatableScalar =
    TracedScalar<std::remove_cvref_t<X>> &&
    requires(X&& target, const Value<TypeOf<X>>& value) { std::forward<X>(target) = value; };

template <Scalar T, class X, class Right>
void update(X&& target, Op op, const Right& right) {
  const Operand<T> left(target, right.where);
  const Value<T> result = compute<T>(op, left, right);
  std::forward<X>(target) = {result, right.where};
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are tokens and template names.
#define CROSSLANE_DETAIL_COMPOUND(token, op, Right, Allowed)                           \
  template <detail::UpdatableScalar X>                                                 \
    requires Allowed<detail::TypeOf<X>>                                                \
  void operator token(X&& target, detail::Right<detail::TypeOf<X>> right) {            \
    detail::update<detail::TypeOf<X>>(std::forward<X>(target), detail::Op::op, right); \
  }
// NOLINTEND(bugprone-macro-parentheses)
CROSSLANE_DETAIL_COMPOUND(+=, add, Operand, Number)
CROSSLANE_DETAIL_COMPOUND(-=, subtract, Operand, Number)
CROSSLANE_DETAIL_COMPOUND(*=, multiply, Operand, Number)
CROSSLANE_DETAIL_COMPOUND(/=, divide, Operand, Number)
CROSSLANE_DETAIL_COMPOUND(%=, remainder, Operand, Integer)
CROSSLANE_DETAIL_COMPOUND(&=, bit_and, Operand, std::integral)
CROSSLANE_DETAIL_COMPOUND(|=, bit_or, Operand, std::integral)
CROSSLANE_DETAIL_COMPOUND(^=, bit_xor, Operand, std::integral)
CROSSLANE_DETAIL_COMPOUND(<<=, shift_left, AnyInteger, Integer)
CROSSLANE_DETAIL_COMPOUND(>>=, shift_right, AnyInteger, Integer)
#undef CROSSLANE_DETAIL_COMPOUND

}  // namespace crosslane
