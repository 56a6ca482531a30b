#pragma once

#include <crosslane/struct.hpp>

namespace crosslane {

/// A small vector with the fields x, y, z and w, as far as N reaches. It has no padding.
template <Number T, int N>
struct Vec;

template <Number T>
struct Vec<T, 2> {
  T x, y;
  friend bool operator==(const Vec&, const Vec&) = default;
};

template <Number T>
struct Vec<T, 3> {
  T x, y, z;
  friend bool operator==(const Vec&, const Vec&) = default;
};

template <Number T>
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

template <class T>
inline constexpr bool is_vec = false;
template <class T, int N>
inline constexpr bool is_vec<Vec<T, N>> = true;

template <class X>
concept TracedVec = Traced<std::remove_cvref_t<X>> && is_vec<TypeOf<X>>;

/// A traced vector with a vector of the same type or with a scalar, in either order.
template <class A, class B>
concept VecOperands = (TracedVec<A> && (HostOrTraced<B, TypeOf<A>> || Number<TypeOf<B>>)) ||
                      (TracedVec<B> && (HostOrTraced<A, TypeOf<B>> || Number<TypeOf<A>>));

template <std::size_t I, class X>
const auto& component(const X& operand) {
  if constexpr (is_vec<TypeOf<X>>) {
    return field<TypeOf<X>, I>(operand);
  } else {
    return operand;
  }
}

template <class A, class B>
auto componentwise(Op op, const A& a, const B& b) {
  using V = TypeOf<std::conditional_t<TracedVec<A>, A, B>>;
  using T = FieldType<V, 0>;
  return Value<V>(std::in_place, [&](auto i) {
    const Operand<T> left(component<i>(a), Location{});
    return compute<T>(op, left, Operand<T>(component<i>(b), Location{}));
  });
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are tokens.
#define CROSSLANE_DETAIL_VEC_OPERATOR(token, compound, op)                \
  template <class A, class B>                                             \
    requires detail::VecOperands<A, B>                                    \
  auto operator token(const A& a, const B& b) {                           \
    return detail::componentwise(detail::Op::op, a, b);                   \
  }                                                                       \
  template <detail::TracedVec A, class B>                                 \
  void operator compound(A&& target, const B& b) {                        \
    const auto result = detail::componentwise(detail::Op::op, target, b); \
    std::forward<A>(target) = result;                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
CROSSLANE_DETAIL_VEC_OPERATOR(+, +=, add)
CROSSLANE_DETAIL_VEC_OPERATOR(-, -=, subtract)
CROSSLANE_DETAIL_VEC_OPERATOR(*, *=, multiply)
CROSSLANE_DETAIL_VEC_OPERATOR(/, /=, divide)
#undef CROSSLANE_DETAIL_VEC_OPERATOR

template <detail::TracedVec A, class V = detail::TypeOf<A>>
Value<V> operator-(const A& a) {
  return Value<V>(std::in_place, [&](auto i) { return -detail::field<V, i>(a); });
}

/// The sum of the products of the components, from x on.
template <detail::TracedVec A, detail::HostOrTraced<detail::TypeOf<A>> B>
auto dot(const A& a, const B& b, Location where = Location::current()) {
  using V = detail::TypeOf<A>;
  const detail::ChargeTo charge(where);
  const Value<V> products = a * b;
  auto sum = products.x;
  detail::for_each_field<V>([&](auto i) {
    if (i > 0) sum += detail::field<V, i>(products);
  });
  return sum;
}

}  // namespace crosslane
