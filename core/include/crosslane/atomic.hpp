#pragma once

#include <crosslane/element.hpp>

namespace crosslane {

/// Atomic operations on one element of an `InOut` or a `Shared`: `xl::Atomic(bins[k]).add(1)`.
/// Each operation but `store` returns the value that the element had before.
template <Number T>
class Atomic {
  static_assert(sizeof(T) >= 4, "Atomics work on types of 32 or 64 bits.");
  using Op = detail::AtomicOp;
  using Operand = detail::Operand<T>;

 public:
  explicit Atomic(const Element<T>& element, Order order = Order::relaxed,
                  Scope scope = Scope::device, Location where = Location::current())
      : place_(element.place()), order_(order), scope_(scope), where_(where) {}

  [[nodiscard]] Value<T> load() const { return apply(Op::load, {}); }
  void store(Operand value) const { apply(Op::store, {value.handle}); }

  // NOLINTBEGIN(modernize-use-nodiscard): the old value is often of no interest.
  Value<T> exchange(Operand value) const { return apply(Op::exchange, {value.handle}); }

  /// Stores `desired` if the element has the bits of `expected`.
  Value<T> compare_exchange(Operand expected, Operand desired) const {
    return apply(Op::compare_exchange, {expected.handle, desired.handle});
  }

  Value<T> add(Operand value) const { return apply(Op::add, {value.handle}); }

  Value<T> min(Operand value) const
    requires Integer<T>
  {
    return apply(Op::min, {value.handle});
  }
  Value<T> max(Operand value) const
    requires Integer<T>
  {
    return apply(Op::max, {value.handle});
  }
  Value<T> bit_and(Operand value) const
    requires Integer<T>
  {
    return apply(Op::bit_and, {value.handle});
  }
  Value<T> bit_or(Operand value) const
    requires Integer<T>
  {
    return apply(Op::bit_or, {value.handle});
  }
  Value<T> bit_xor(Operand value) const
    requires Integer<T>
  {
    return apply(Op::bit_xor, {value.handle});
  }

 private:
  Value<T> apply(Op op, std::initializer_list<builder::Value> operands) const {
    return Value<T>(
        builder::atomic(op, place_, detail::type_of<T>, operands, order_, scope_, where_));
  }
  // NOLINTEND(modernize-use-nodiscard)

  builder::Place place_;
  Order order_;
  Scope scope_;
  Location where_;
};

/// Items in `scope` see this item's earlier accesses before its later ones.
inline void fence(Scope scope = Scope::device, Location where = Location::current()) {
  builder::fence(scope, where);
}

}  // namespace crosslane
