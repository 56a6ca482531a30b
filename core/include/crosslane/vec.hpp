#pragma once

#include <crosslane/struct.hpp>

namespace crosslane {

/// A small vector with the fields x, y, z and w, as far as N reaches. It has no padding.
template <detail::NumberOrReal16 T, int N>
struct Vec;

template <detail::NumberOrReal16 T>
struct Vec<T, 2> {
  T x, y;
  friend bool operator==(const Vec&, const Vec&) = default;
};

template <detail::NumberOrReal16 T>
struct Vec<T, 3> {
  T x, y, z;
  friend bool operator==(const Vec&, const Vec&) = default;
};

template <detail::NumberOrReal16 T>
struct Vec<T, 4> {
  T x, y, z, w;
  friend bool operator==(const Vec&, const Vec&) = default;
};

template <class T>
struct Fields<Vec<T, 2>> {
  using Host = Vec<T, 2>;
  CROSSLANE_DETAIL_FIELDS(x, y)
};

template <class T>
struct Fields<Vec<T, 3>> {
  using Host = Vec<T, 3>;
  CROSSLANE_DETAIL_FIELDS(x, y, z)
};

template <class T>
struct Fields<Vec<T, 4>> {
  using Host = Vec<T, 4>;
  CROSSLANE_DETAIL_FIELDS(x, y, z, w)
};

namespace detail {

template <Real16 T, int N>
struct ComputedAs<Vec<T, N>> {
  using Is = Vec<float, N>;
};

template <class T>
inline constexpr bool is_vec = false;
template <class T, int N>
inline constexpr bool is_vec<Vec<T, N>> = true;

template <class X>
concept TracedVec = Traced<std::remove_cvref_t<X>> && is_vec<TypeOf<X>>;

/// What stands beside a traced V in an operation, with the user's line: a V, or a scalar for all
/// components. On the left it is no traced V, which has an operator of its own.
template <class V, bool is_left = false>
struct VecOperand {
  using T = FieldType<V, 0>;

  template <HostOrTraced<V> X>
    requires(!is_left || !Traced<X>)
  VecOperand(const X& vector, Location location = Location::current())
      : value(vector, location), where(location) {}

  template <class X>
    requires std::constructible_from<Operand<T>, const X&, Location>
  VecOperand(const X& scalar, Location location = Location::current())
      : value(std::in_place, [&](auto /*i*/) { return Value<T>(scalar, location); }),
        where(location) {}

  Value<V> value;
  Location where;
};

template <class A, class B, class V = TypeOf<A>>
Value<V> componentwise(Op op, const A& a, const B& b, Location where) {
  using T = FieldType<V, 0>;
  return Value<V>(std::in_place, [&](auto i) {
    const Operand<T> left(field<V, i>(a), where);
    return compute<T>(op, left, Operand<T>(field<V, i>(b), where));
  });
}

/// A plain vector with one of its kind or with a number.
template <class A, class B>
concept PlainVecOperands =
    (is_vec<A> && (std::same_as<A, B> || Number<B>)) || (Number<A> && is_vec<B>);

/// A vector itself, or one with a number in all components.
template <class V, class X>
V spread_over(const X& operand) {
  if constexpr (is_vec<X>) {
    return operand;
  } else {
    V vector{};
    for_each_field<V>([&](auto i) { field<V, i>(vector) = static_cast<FieldType<V, i>>(operand); });
    return vector;
  }
}

template <class A, class B, class Operation, class V = std::conditional_t<is_vec<A>, A, B>>
V plain_componentwise(const A& a, const B& b, Operation operation) {
  V result = spread_over<V>(a);
  const V right = spread_over<V>(b);
  for_each_field<V>([&](auto i) {
    auto& component = field<V, i>(result);
    component = static_cast<FieldType<V, i>>(operation(component, field<V, i>(right)));
  });
  return result;
}

template <class V, class X>
auto sum_of_components(const X& vector) {
  auto sum = vector.x;
  for_each_field<V>([&](auto i) {
    if (i > 0) sum += field<V, i>(vector);
  });
  return sum;
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are tokens.
#define CROSSLANE_DETAIL_VEC_OPERATOR(token, compound, op)                                \
  template <detail::TracedVec A>                                                          \
  auto operator token(const A& a, const detail::VecOperand<detail::TypeOf<A>>& b) {       \
    return detail::componentwise(detail::Op::op, a, b.value, b.where);                    \
  }                                                                                       \
  template <detail::TracedVec B>                                                          \
  auto operator token(const detail::VecOperand<detail::TypeOf<B>, true>& a, const B& b) { \
    return detail::componentwise(detail::Op::op, a.value, b, a.where);                    \
  }                                                                                       \
  template <detail::TracedVec A>                                                          \
  void operator compound(A&& target, const detail::VecOperand<detail::TypeOf<A>>& b) {    \
    const builder::CalledFrom call(b.where);                                              \
    const auto result = detail::componentwise(detail::Op::op, target, b.value, b.where);  \
    std::forward<A>(target) = result;                                                     \
  }                                                                                       \
  template <class A, class B>                                                             \
    requires detail::PlainVecOperands<A, B>                                               \
  auto operator token(const A& a, const B& b) {                                           \
    return detail::plain_componentwise(a, b, [](auto x, auto y) { return x token y; });   \
  }                                                                                       \
  template <class A, class B>                                                             \
    requires detail::is_vec<A> && detail::PlainVecOperands<A, B>                          \
  void operator compound(A& target, const B& b) {                                         \
    target = target token b;                                                              \
  }                                                                                       \
  template <class A, TracedScalar B>                                                      \
    requires detail::is_vec<A>                                                            \
  auto operator token(const A& a, const B& b) {                                           \
    return Value<A>(a, Location{}) token b;                                               \
  }                                                                                       \
  template <TracedScalar A, class B>                                                      \
    requires detail::is_vec<B>                                                            \
  auto operator token(const A& a, const B& b) {                                           \
    return a token Value<B>(b, Location{});                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)
CROSSLANE_DETAIL_VEC_OPERATOR(+, +=, add)
CROSSLANE_DETAIL_VEC_OPERATOR(-, -=, subtract)
CROSSLANE_DETAIL_VEC_OPERATOR(*, *=, multiply)
CROSSLANE_DETAIL_VEC_OPERATOR(/, /=, divide)
#undef CROSSLANE_DETAIL_VEC_OPERATOR

template <detail::TracedVec A, class V = detail::TypeOf<A>>
Value<V> operator-(const A& a) {
  const builder::CalledFrom call({});
  return Value<V>(std::in_place, [&](auto i) { return -detail::field<V, i>(a); });
}

template <class V>
  requires detail::is_vec<V>
V operator-(const V& a) {
  return detail::plain_componentwise(a, a, [](auto x, auto /*same*/) { return -x; });
}

/// The sum of the products of the components, from x on.
template <detail::TracedVec A, detail::HostOrTraced<detail::TypeOf<A>> B>
auto dot(const A& a, const B& b, Location where = Location::current()) {
  using V = detail::TypeOf<A>;
  const builder::CalledFrom call(where);
  return detail::sum_of_components<V>(a * b);
}

template <class V, detail::HostOrTraced<V> B, detail::Yielding... None>
  requires detail::is_vec<V>
auto dot(const V& a, const B& b, None... /*none*/) {
  return detail::sum_of_components<V>(a * b);
}

}  // namespace crosslane
