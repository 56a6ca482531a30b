#pragma once

#include <crosslane/control.hpp>
#include <crosslane/element.hpp>

#include <span>

namespace crosslane {

namespace detail {

using Position = AnyInteger<std::int64_t>;

}  // namespace detail

/// A run of elements in device memory, as a kernel sees it. Helper functions take it by value.
template <Storable T, detail::Access access>
class Span {
 public:
  explicit Span(builder::Memory memory) : memory_(memory) {}

  [[nodiscard]] Index size() const { return Index(builder::extent_of(memory_, 0, {})); }

  /// A `Value` of read-only memory, a `Slot` of write-only memory, else an `Element`.
  auto operator[](detail::Position index) const {
    const builder::Place place{memory_, index.handle};
    if constexpr (access == detail::Access::read) {
      const auto load = [&](detail::Type type, std::size_t offset) {
        return builder::load({memory_, index.handle, offset}, type, index.where);
      };
      return detail::as_computed(detail::build_from_scalars<T>(load), index.where);
    } else if constexpr (access == detail::Access::write) {
      return Slot<T>(place, index.where);
    } else {
      return Element<T>(place, index.where);
    }
  }

  /// The element, or `fallback` where `index` is outside the span.
  template <class X>
    requires(access != detail::Access::write)
  [[nodiscard]] Value<Computed<T>> load_or(detail::Position index, const X& fallback) const {
    const builder::CalledFrom call(index.where);
    Var<Computed<T>> result = fallback;
    if_(contains(index), [&] { result = (*this)[index]; });
    return result;
  }

  /// Stores `value` unless `index` is outside the span.
  template <class X>
    requires(access != detail::Access::read)
  void store_if(detail::Position index, const X& value) const {
    const builder::CalledFrom call(index.where);
    if_(contains(index), [&] { (*this)[index] = value; });
  }

  [[nodiscard]] Value<bool> contains(detail::Position index) const {
    const builder::CalledFrom call(index.where);
    const Index at(index.handle);
    const Value<bool> after_start = at >= 0;
    return after_start & (at < size());
  }

 private:
  detail::Home<detail::Binding::memory> home_;
  builder::Memory memory_;
};

/// A buffer argument of 1 to 3 dimensions, whose rows may lie a pitch apart.
template <Storable T, int Dimensions, detail::Access access>
class Argument {
  static_assert(Dimensions == 2 || Dimensions == 3, "Views have 1 to 3 dimensions.");

 public:
  explicit Argument(builder::Memory memory) : memory_(memory) {}

  [[nodiscard]] Index width() const { return Index(builder::extent_of(memory_, 0, {})); }
  [[nodiscard]] Index height() const { return Index(builder::extent_of(memory_, 1, {})); }
  [[nodiscard]] Index depth() const
    requires(Dimensions == 3)
  {
    return Index(builder::extent_of(memory_, 2, {}));
  }

  [[nodiscard]] Span<T, access> row(detail::Position y) const
    requires(Dimensions == 2)
  {
    return Span<T, access>(builder::slice(memory_, y.handle, y.where));
  }

  [[nodiscard]] Span<T, access> row(detail::Position y, detail::Position z) const
    requires(Dimensions == 3)
  {
    const builder::Memory plane = builder::slice(memory_, z.handle, y.where);
    return Span<T, access>(builder::slice(plane, y.handle, y.where));
  }

  auto operator()(detail::Position x, detail::Position y) const { return row(y)[x]; }
  auto operator()(detail::Position x, detail::Position y, detail::Position z) const {
    return row(y, z)[x];
  }

  // As a span's. Each index is held against its own axis.

  [[nodiscard]] Value<bool> contains(detail::Position x, detail::Position y) const
    requires(Dimensions == 2)
  {
    return has({x, y});
  }
  [[nodiscard]] Value<bool> contains(detail::Position x, detail::Position y,
                                     detail::Position z) const
    requires(Dimensions == 3)
  {
    return has({x, y, z});
  }

  template <class X>
    requires(Dimensions == 2 && access != detail::Access::write)
  [[nodiscard]] Value<Computed<T>> load_or(detail::Position x, detail::Position y,
                                           const X& fallback) const {
    return guarded_load(fallback, x, y);
  }
  template <class X>
    requires(Dimensions == 3 && access != detail::Access::write)
  [[nodiscard]] Value<Computed<T>> load_or(detail::Position x, detail::Position y,
                                           detail::Position z, const X& fallback) const {
    return guarded_load(fallback, x, y, z);
  }

  template <class X>
    requires(Dimensions == 2 && access != detail::Access::read)
  void store_if(detail::Position x, detail::Position y, const X& value) const {
    const builder::CalledFrom call(x.where);
    if_(contains(x, y), [&] { (*this)(x, y) = value; });
  }
  template <class X>
    requires(Dimensions == 3 && access != detail::Access::read)
  void store_if(detail::Position x, detail::Position y, detail::Position z, const X& value) const {
    const builder::CalledFrom call(x.where);
    if_(contains(x, y, z), [&] { (*this)(x, y, z) = value; });
  }

 private:
  [[nodiscard]] Value<bool> has(const std::array<detail::Position, Dimensions>& position) const {
    const builder::CalledFrom call(position[0].where);
    Value<bool> is_inside = true;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const Index at(position[axis].handle);
      is_inside &= at >= 0;
      is_inside &= at < Index(builder::extent_of(memory_, axis));
    }
    return is_inside;
  }

  template <class X, class... Rest>
  [[nodiscard]] Value<Computed<T>> guarded_load(const X& fallback, detail::Position x,
                                                Rest... rest) const {
    const builder::CalledFrom call(x.where);
    Var<Computed<T>> result = fallback;
    if_(contains(x, rest...), [&] { result = (*this)(x, rest...); });
    return result;
  }

  detail::Home<detail::Binding::memory> home_;
  builder::Memory memory_;
};

template <Storable T, detail::Access access>
class Argument<T, 1, access> : public Span<T, access> {
 public:
  using Span<T, access>::Span;
};

/// A buffer that the kernel reads.
template <class T, int Dimensions = 1>
using In = Argument<T, Dimensions, detail::Access::read>;

/// A buffer that the kernel writes. It overlaps no other argument.
template <class T, int Dimensions = 1>
using Out = Argument<T, Dimensions, detail::Access::write>;

/// A buffer that the kernel reads and writes. It overlaps no other argument.
template <class T, int Dimensions = 1>
using InOut = Argument<T, Dimensions, detail::Access::read_write>;

/// What helper functions take: a 1-D argument, or a row of another.
template <class T>
using InSpan = Span<T, detail::Access::read>;
template <class T>
using OutSpan = Span<T, detail::Access::write>;
template <class T>
using InOutSpan = Span<T, detail::Access::read_write>;

/// An array that the items of a group share. It starts unwritten.
template <Storable T>
class Shared : public Span<T, detail::Access::read_write> {
 public:
  explicit Shared(std::int64_t count, Location where = Location::current())
      : Span<T, detail::Access::read_write>(builder::shared_array(count, sizeof(T), where)) {}
};

/// An array of one item that traced values may index. It starts unwritten. Where every index is
/// known on the host, a `std::array` of `Var` stays in registers.
template <Storable T>
class Private : public Span<T, detail::Access::read_write> {
 public:
  explicit Private(std::int64_t count, Location where = Location::current())
      : Span<T, detail::Access::read_write>(builder::private_array(count, sizeof(T), where)) {}
};

/// Host data that is compiled into the kernel.
template <Storable T>
class Table : public Span<T, detail::Access::read> {
 public:
  explicit Table(std::span<const T> data, Location where = Location::current())
      : Span<T, detail::Access::read>(builder::table(std::as_bytes(data), sizeof(T), where)) {}
};

}  // namespace crosslane
