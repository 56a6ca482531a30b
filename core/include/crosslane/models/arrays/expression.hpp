#pragma once

#include <crosslane/models/detail/array_graph.hpp>

namespace crosslane {

template <Scalar T>
class Expression;

namespace detail {

/// An expression or a host number, with the user's line. A temporary gives its node up, so that an
/// assignment can tell when nothing else needs the old elements.
template <Scalar T>
struct ArrayOperand {
  ArrayOperand(const Expression<T>& expression, Location location = Location::current())
      : node(expression.node_), where(location) {}
  ArrayOperand(Expression<T>&& expression, Location location = Location::current())
      : node(std::move(expression.node_)), where(location) {}
  template <HostNumberFor<T> Host>
  ArrayOperand(Host number, Location location = Location::current())
      : node(number_node(type_of<T>, builder::literal(number), location)), where(location) {}

  NodePointer node;
  Location where;
};

template <Scalar Result, class First, class... Rest>
Expression<Result> lazily(Op op, First&& first, Rest&&... rest) {
  return Expression<Result>(operation_node(op, type_of<Result>, 1 + sizeof...(Rest),
                                           {std::move(first.node), std::move(rest.node)...},
                                           first.where));
}

// The operators are friends of these bases, as those of traced values are.

template <class T>
struct ArrayEquality {
  using In = ArrayOperand<T>;
  // Named through T because Expression is not complete yet.
  using Truths = Expression<std::enable_if_t<Scalar<T>, bool>>;

  friend Truths operator==(In a, In b) { return lazily<bool>(Op::equal, a, b); }
  friend Truths operator!=(In a, In b) { return lazily<bool>(Op::not_equal, a, b); }
};

template <class T>
struct ArrayArithmetic : ArrayEquality<T> {
  using In = ArrayOperand<T>;
  using Truths = typename ArrayEquality<T>::Truths;

  friend Expression<T> operator+(In a, In b) { return lazily<T>(Op::add, a, b); }
  friend Expression<T> operator-(In a, In b) { return lazily<T>(Op::subtract, a, b); }
  friend Expression<T> operator*(In a, In b) { return lazily<T>(Op::multiply, a, b); }
  friend Expression<T> operator/(In a, In b) { return lazily<T>(Op::divide, a, b); }
  friend Expression<T> operator-(In a) { return lazily<T>(Op::negate, a); }
  friend Truths operator<(In a, In b) { return lazily<bool>(Op::less, a, b); }
  friend Truths operator>(In a, In b) { return lazily<bool>(Op::less, b, a); }
  friend Truths operator<=(In a, In b) { return lazily<bool>(Op::less_equal, a, b); }
  friend Truths operator>=(In a, In b) { return lazily<bool>(Op::less_equal, b, a); }
};

template <class T>
struct ArrayBits {
  using Bits = ArrayOperand<T>;

  friend Expression<T> operator&(Bits a, Bits b) { return lazily<T>(Op::bit_and, a, b); }
  friend Expression<T> operator|(Bits a, Bits b) { return lazily<T>(Op::bit_or, a, b); }
  friend Expression<T> operator^(Bits a, Bits b) { return lazily<T>(Op::bit_xor, a, b); }
};

template <class T>
struct ArrayOfIntegers : ArrayArithmetic<T>, ArrayBits<T> {
  using In = ArrayOperand<T>;

  friend Expression<T> operator%(In a, In b) { return lazily<T>(Op::remainder, a, b); }
  friend Expression<T> operator~(In a) { return lazily<T>(Op::bit_not, a); }
  friend Expression<T> operator<<(In a, In b) { return lazily<T>(Op::shift_left, a, b); }
  friend Expression<T> operator>>(In a, In b) { return lazily<T>(Op::shift_right, a, b); }
};

template <class T>
struct ArrayOfTruths : ArrayEquality<T>, ArrayBits<T> {};

template <Scalar T>
using ArrayOperators =
    std::conditional_t<Real<T>, ArrayArithmetic<T>,
                       std::conditional_t<Integer<T>, ArrayOfIntegers<T>, ArrayOfTruths<T>>>;

}  // namespace detail

/// Numbers in 1 to 3 dimensions that are computed when they are first needed, and only once. An
/// expression keeps the values that its arrays had when it was built, whatever happens to them.
template <Scalar T>
class Expression : public detail::ArrayOperators<T> {
 public:
  using ArrayElement = T;

  /// No elements, on no device.
  Expression() = default;
  explicit Expression(detail::NodePointer node) : node_(std::move(node)) {}

  [[nodiscard]] Extent shape() const { return detail::shape_of(node_); }
  [[nodiscard]] std::int64_t size() const { return shape().x * shape().y * shape().z; }
  [[nodiscard]] const Device& device(Location where = Location::current()) const {
    return detail::device_of(node_, where);
  }

  /// The elements on the host, row after row. They stay there until this object changes or ends.
  [[nodiscard]] std::span<const T> host() const& { return elements(); }
  void host() const&& = delete;

  /// A copy of the elements, row after row.
  [[nodiscard]] std::vector<T> read() const {
    const std::span<const T> all = elements();
    return {all.begin(), all.end()};
  }

  /// One element. The first call brings all of them to the host.
  [[nodiscard]] T at(Offset position, Location where = Location::current()) const {
    const std::size_t index = detail::index_of_element(node_, position, where);
    return elements()[index];
  }

  /// The only element, as of a whole reduction.
  [[nodiscard]] T value(Location where = Location::current()) const {
    const std::size_t index = detail::index_of_element(node_, {}, where);
    return elements()[index];
  }

  /// `value()`, for `if (xl::any(x < 0))`.
  explicit operator bool() const
    requires std::same_as<T, bool>
  {
    return value(Location{});
  }

  /// The elements on the device, for a kernel to read.
  template <int Dimensions = 1>
  [[nodiscard]] auto view(Location where = Location::current()) const {
    return View<Stored, Dimensions>(detail::view_for_reading(node_, Dimensions, where));
  }

  /// Computes the elements straight into a view, repeating them along axes of length 1.
  template <int Dimensions>
  void write_to(const View<std::conditional_t<Number<T>, T, std::uint8_t>, Dimensions>& to,
                Location where = Location::current()) const {
    detail::write_node(node_, to.raw(), where);
  }

 protected:
  /// A view holds truth values as bytes.
  using Stored = std::conditional_t<Number<T>, T, std::uint8_t>;

  [[nodiscard]] detail::NodePointer& node() { return node_; }

 private:
  friend struct detail::ArrayOperand<T>;

  [[nodiscard]] std::span<const T> elements() const {
    const std::span<const std::byte> bytes = detail::host_for_reading(node_);
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  detail::NodePointer node_;
};

/// An `Expression` or an `Array`.
template <class X>
concept ArrayValued = requires { typename std::remove_cvref_t<X>::ArrayElement; };

namespace detail {

template <ArrayValued X>
using ArrayElementOf = typename std::remove_cvref_t<X>::ArrayElement;

template <ArrayValued X>
NodePointer node_of(X&& expression) {
  return ArrayOperand<ArrayElementOf<X>>(std::forward<X>(expression)).node;
}

}  // namespace detail

// An exact match, so that the host's own ! is not a candidate.
template <ArrayValued X>
  requires std::same_as<detail::ArrayElementOf<X>, bool>
Expression<bool> operator!(X&& truths) {
  return detail::lazily<bool>(detail::Op::bit_not,
                              detail::ArrayOperand<bool>(std::forward<X>(truths), Location{}));
}

}  // namespace crosslane
