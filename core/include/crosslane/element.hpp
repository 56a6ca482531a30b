#pragma once

#include <crosslane/struct.hpp>

namespace crosslane {

namespace detail {

/// A T to be stored: a traced or host struct, with the user's line.
template <Struct T>
struct StructOperand {
  template <HostOrTraced<T> X>
  StructOperand(const X& source, Location location = Location::current())
      : value(source, location), where(location) {}

  Value<T> value;
  Location where;
};

template <Struct T>
void store_struct(const builder::Place& place, const StructOperand<T>& source) {
  for_each_scalar<T>(source.value, [&](const auto& scalar, std::size_t offset) {
    builder::store({place.memory, place.index, place.offset + offset}, scalar.held(), source.where);
  });
}

template <Struct T>
builder::Place field_place(builder::Place place, std::size_t field) {
  place.offset += Fields<T>::offsets[field];
  return place;
}

}  // namespace detail

// Only the temporary that `x[i]` returns can be assigned to, so `auto v = x[i]` is a plain value.
// NOLINTBEGIN(misc-unconventional-assign-operator): assignments do not nest.

/// An element of memory that can be read and written. It holds the value it had when indexed.
template <class T>
class Element : public detail::TracedBase<Computed<T>> {
 public:
  Element(const builder::Place& place, Location where)
      : place_(place), value_(builder::load(place, detail::type_of<T>, where)), where_(where) {}
  Element(const Element&) = default;
  ~Element() = default;

  void operator=(const Element& other) && { builder::store(place_, other.value_, where_); }
  void operator=(detail::Operand<T> value) && { builder::store(place_, value.handle, value.where); }

  [[nodiscard]] builder::Value held(Location /*where*/ = {}) const { return value_; }
  [[nodiscard]] builder::Value handle(Location where = {}) const {
    return detail::computed_handle<T>(value_, where);
  }
  [[nodiscard]] const builder::Place& place() const { return place_; }

 private:
  builder::Place place_;
  builder::Value value_;
  Location where_;
};

template <Struct T>
class Element<T> : public detail::Wrapped<T, crosslane::Element> {
 public:
  using TracedType = Computed<T>;

  Element(const builder::Place& place, Location where)
      : detail::Wrapped<T, crosslane::Element>(std::in_place,
                                               [&](auto i) {
                                                 return Element<detail::FieldType<T, i>>(
                                                     detail::field_place<T>(place, i), where);
                                               }),
        place_(place) {}
  Element(const Element&) = default;
  ~Element() = default;

  void operator=(const Element& other) && { detail::store_struct<T>(place_, {other, Location{}}); }
  void operator=(const detail::StructOperand<T>& value) && { detail::store_struct(place_, value); }

 private:
  builder::Place place_;
};

/// An element of memory that can only be written.
template <class T>
class Slot {
 public:
  Slot(const builder::Place& place, Location /*where*/) : place_(place) {}
  Slot(const Slot&) = delete;
  void operator=(const Slot&) = delete;
  ~Slot() = default;

  void operator=(detail::Operand<T> value) && { builder::store(place_, value.handle, value.where); }

 private:
  builder::Place place_;
};

template <Struct T>
class Slot<T> : public detail::Wrapped<T, crosslane::Slot> {
 public:
  Slot(const builder::Place& place, Location where)
      : detail::Wrapped<T, crosslane::Slot>(std::in_place,
                                            [&](auto i) {
                                              return Slot<detail::FieldType<T, i>>(
                                                  detail::field_place<T>(place, i), where);
                                            }),
        place_(place) {}

  void operator=(const detail::StructOperand<T>& value) && { detail::store_struct(place_, value); }

 private:
  builder::Place place_;
};

// NOLINTEND(misc-unconventional-assign-operator)

/// `swap(x[i], x[j])` exchanges two elements of memory.
template <class T>
// NOLINTNEXTLINE(bugprone-exception-escape, performance-noexcept-swap): recording can be refused.
void swap(Element<T>&& a, Element<T>&& b, Location where = Location::current()) {
  const builder::CalledFrom call(where);
  const Value<T> first(a);
  std::move(a) = b;
  std::move(b) = first;
}

}  // namespace crosslane
