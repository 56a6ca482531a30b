#pragma once

// Functions of whole arrays. Those named like a function of the kernel language mean the same.

#include <crosslane/models/arrays/expression.hpp>

namespace crosslane {

namespace detail {

/// The element type of the first of two operands that is not a host number.
template <class A, class B>
using CommonElement = ArrayElementOf<std::conditional_t<ArrayValued<A>, A, B>>;

template <class A, class B>
struct ChosenElement : std::common_type<A, B> {};
template <class A, class B>
  requires ArrayValued<A> || ArrayValued<B>
struct ChosenElement<A, B> : std::type_identity<CommonElement<A, B>> {};

template <class X, class T>
concept ArrayOperandOf = std::constructible_from<ArrayOperand<T>, X, Location>;

template <class Function, class... T>
using MappedType = TypeOf<std::invoke_result_t<Function, Value<T>...>>;

template <class Function, class... T, std::size_t... K>
builder::Value call_on_handles(std::span<const builder::Value> handles,
                               std::index_sequence<K...> /*operands*/) {
  return Value<MappedType<Function, T...>>(Function{}(Value<T>(handles[K])...)).handle();
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CROSSLANE_DETAIL_UNARY(name, op, Allowed)                                                 \
  template <ArrayValued X, Allowed T = detail::ArrayElementOf<X>>                                 \
  Expression<T> name(X&& x, Location where = Location::current()) {                               \
    return detail::lazily<T>(detail::Op::op, detail::ArrayOperand<T>(std::forward<X>(x), where)); \
  }

#define CROSSLANE_DETAIL_BINARY(name, op, Allowed)                                               \
  template <class A, class B, Allowed T = detail::CommonElement<A, B>>                           \
    requires detail::ArrayOperandOf<A, T> && detail::ArrayOperandOf<B, T>                        \
  Expression<T> name(A&& a, B&& b, Location where = Location::current()) {                       \
    return detail::lazily<T>(detail::Op::op, detail::ArrayOperand<T>(std::forward<A>(a), where), \
                             detail::ArrayOperand<T>(std::forward<B>(b), where));                \
  }

// Of all elements, or along an axis, which stays with a length of 1.
#define CROSSLANE_DETAIL_REDUCTION(name, op, Allowed)                                              \
  template <ArrayValued X, Allowed T = detail::ArrayElementOf<X>>                                  \
  Expression<T> name(X&& x, std::optional<Axis> axis = {}, Location where = Location::current()) { \
    return Expression<T>(                                                                          \
        detail::reduction_node(detail::Op::op, detail::node_of(std::forward<X>(x)), axis, where)); \
  }
// NOLINTEND(bugprone-macro-parentheses)

CROSSLANE_DETAIL_UNARY(abs, abs, Number)
CROSSLANE_DETAIL_UNARY(popcount, popcount, Integer)
CROSSLANE_DETAIL_UNARY(sqrt, sqrt, Real)
CROSSLANE_DETAIL_UNARY(rsqrt, rsqrt, Real)
CROSSLANE_DETAIL_UNARY(floor, floor, Real)
CROSSLANE_DETAIL_UNARY(ceil, ceil, Real)
CROSSLANE_DETAIL_UNARY(trunc, trunc, Real)
CROSSLANE_DETAIL_UNARY(rint, round_even, Real)
CROSSLANE_DETAIL_UNARY(exp, exp, Real)
CROSSLANE_DETAIL_UNARY(exp2, exp2, Real)
CROSSLANE_DETAIL_UNARY(log, log, Real)
CROSSLANE_DETAIL_UNARY(log2, log2, Real)
CROSSLANE_DETAIL_UNARY(sin, sin, Real)
CROSSLANE_DETAIL_UNARY(cos, cos, Real)
CROSSLANE_DETAIL_UNARY(tan, tan, Real)
CROSSLANE_DETAIL_UNARY(asin, asin, Real)
CROSSLANE_DETAIL_UNARY(acos, acos, Real)
CROSSLANE_DETAIL_UNARY(atan, atan, Real)
CROSSLANE_DETAIL_UNARY(tanh, tanh, Real)
CROSSLANE_DETAIL_UNARY(expm1, expm1, Real)
CROSSLANE_DETAIL_UNARY(log1p, log1p, Real)
CROSSLANE_DETAIL_UNARY(log10, log10, Real)
CROSSLANE_DETAIL_UNARY(sinh, sinh, Real)
CROSSLANE_DETAIL_UNARY(cosh, cosh, Real)
CROSSLANE_DETAIL_UNARY(cbrt, cbrt, Real)
CROSSLANE_DETAIL_UNARY(erf, erf, Real)
CROSSLANE_DETAIL_UNARY(erfc, erfc, Real)
CROSSLANE_DETAIL_UNARY(lgamma, lgamma, Real)

CROSSLANE_DETAIL_BINARY(min, min, Number)
CROSSLANE_DETAIL_BINARY(max, max, Number)
CROSSLANE_DETAIL_BINARY(atan2, atan2, Real)
CROSSLANE_DETAIL_BINARY(pow, pow, Real)
CROSSLANE_DETAIL_BINARY(hypot, hypot, Real)
CROSSLANE_DETAIL_BINARY(fmod, remainder, Real)

CROSSLANE_DETAIL_REDUCTION(sum, add, Number)
CROSSLANE_DETAIL_REDUCTION(product, multiply, Number)
CROSSLANE_DETAIL_REDUCTION(min, min, Number)
CROSSLANE_DETAIL_REDUCTION(max, max, Number)
CROSSLANE_DETAIL_REDUCTION(any, bit_or, std::same_as<bool>)
CROSSLANE_DETAIL_REDUCTION(all, bit_and, std::same_as<bool>)

#undef CROSSLANE_DETAIL_UNARY
#undef CROSSLANE_DETAIL_BINARY
#undef CROSSLANE_DETAIL_REDUCTION

template <ArrayValued X, Real T = detail::ArrayElementOf<X>>
Expression<T> mean(X&& x, std::optional<Axis> axis = {}, Location where = Location::current()) {
  return Expression<T>(detail::mean_node(detail::node_of(std::forward<X>(x)), axis, where));
}

template <Scalar To, ArrayValued X>
Expression<To> cast(X&& x, Location where = Location::current()) {
  return detail::lazily<To>(detail::Op::convert, detail::ArrayOperand<detail::ArrayElementOf<X>>(
                                                     std::forward<X>(x), where));
}

/// How many are true.
inline Expression<std::int64_t> count(Expression<bool> truths, std::optional<Axis> axis = {},
                                      Location where = Location::current()) {
  return sum(cast<std::int64_t>(std::move(truths), where), axis, where);
}

template <ArrayValued X, Real T = detail::ArrayElementOf<X>>
Expression<bool> isnan(X&& x, Location where = Location::current()) {
  detail::ArrayOperand<T> operand(std::forward<X>(x), where);
  detail::ArrayOperand<T> same = operand;
  return detail::lazily<bool>(detail::Op::not_equal, operand, same);
}

template <ArrayValued X, class Low, class High>
auto clamp(X&& x, Low&& low, High&& high, Location where = Location::current()) {
  return crosslane::min(crosslane::max(std::forward<X>(x), std::forward<Low>(low), where),
                        std::forward<High>(high), where);
}

/// `condition ? a : b` for each element. Two host numbers give an array of their common type.
template <class A, class B, Scalar T = typename detail::ChosenElement<A, B>::type>
  requires detail::ArrayOperandOf<A, T> && detail::ArrayOperandOf<B, T>
Expression<T> where(Expression<bool> condition, A&& a, B&& b,
                    Location location = Location::current()) {
  return detail::lazily<T>(detail::Op::select,
                           detail::ArrayOperand<bool>(std::move(condition), location),
                           detail::ArrayOperand<T>(std::forward<A>(a), location),
                           detail::ArrayOperand<T>(std::forward<B>(b), location));
}

/// Calls `function`, a lambda in the kernel language that captures nothing, for each element.
template <class Function, ArrayValued... X>
auto map(Function /*function*/, X&&... operands) {
  static_assert(std::is_empty_v<Function> && std::is_default_constructible_v<Function>,
                "The function of xl::map is compiled once, so it must be a lambda that captures "
                "nothing. Pass a number as an array of one element.");
  static_assert(sizeof...(X) >= 1 && sizeof...(X) <= detail::most_node_operands,
                "xl::map takes 1 to 6 arrays.");
  using Result = detail::MappedType<Function, detail::ArrayElementOf<X>...>;
  const detail::ElementFunction traced = [](std::span<const builder::Value> handles) {
    return detail::call_on_handles<Function, detail::ArrayElementOf<X>...>(
        handles, std::index_sequence_for<X...>{});
  };
  return Expression<Result>(detail::function_node(traced, detail::type_of<Result>, sizeof...(X),
                                                  {detail::node_of(std::forward<X>(operands))...},
                                                  Location{}));
}

/// Each element's position along `axis`.
template <Number T = int>
Expression<T> coordinates(const Device& device, Extent shape, Axis axis = Axis::x,
                          Location where = Location::current()) {
  return cast<T>(Expression<std::int64_t>(detail::coordinate_node(device, shape, axis, where)),
                 where);
}

/// At each position, the element of `x` that lies `distance` further on.
template <ArrayValued X, class T = detail::ArrayElementOf<X>>
Expression<T> shift(X&& x, Offset distance, Border border = Border::clamp,
                    Location where = Location::current()) {
  return Expression<T>(
      detail::shift_node(detail::node_of(std::forward<X>(x)), distance, border, where));
}

/// The part of `x` that starts at `origin`.
template <ArrayValued X, class T = detail::ArrayElementOf<X>>
Expression<T> block(X&& x, Offset origin, Extent size, Location where = Location::current()) {
  return Expression<T>(
      detail::block_node(detail::node_of(std::forward<X>(x)), origin, size, where));
}

/// `x` with two axes exchanged, so that a row becomes a column.
template <ArrayValued X, class T = detail::ArrayElementOf<X>>
Expression<T> transpose(X&& x, Axis first = Axis::x, Axis second = Axis::y,
                        Location where = Location::current()) {
  return Expression<T>(
      detail::transpose_node(detail::node_of(std::forward<X>(x)), first, second, where));
}

}  // namespace crosslane
