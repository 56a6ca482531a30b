#pragma once

#include <crosslane/value.hpp>

#include <cstddef>
#include <tuple>

namespace crosslane {

/// Describes the fields of a struct to the kernel language; `CROSSLANE_STRUCT` specialises it.
template <class T>
struct Fields;

template <class T>
concept Struct = std::is_trivially_copyable_v<T> && requires { Fields<T>::offsets; };

/// What a buffer may hold and a kernel may take by value.
template <class T>
concept Storable = detail::Leaf<T> || Struct<T>;

namespace detail {

/// Inside `Fields<Name>`, the name itself might mean one of this namespace, such as `Extent`.
template <class>
struct Described;
template <class T>
struct Described<Fields<T>> {
  using Is = T;
};

template <Struct T>
inline constexpr std::size_t field_count = Fields<T>::offsets.size();

template <Struct T, std::size_t I>
using FieldType =
    std::remove_cvref_t<std::tuple_element_t<I, decltype(Fields<T>::tie(std::declval<T&>()))>>;

template <Struct T, std::size_t I, class X>
auto& field(X& object) {
  return std::get<I>(Fields<T>::tie(object));
}

/// Calls `visit(index)` for each field in order; the index is a compile-time constant.
template <Struct T, class Visit>
void for_each_field(Visit visit) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (visit(std::integral_constant<std::size_t, I>{}), ...);
  }(std::make_index_sequence<field_count<T>>{});
}

/// T with each field wrapped, field I being `make(I)`.
template <Struct T, template <class> class Wrap>
struct Wrapped : Fields<T>::template Of<Wrap> {
  template <class Make>
  explicit Wrapped(std::in_place_t /*tag*/, Make make)
      : Wrapped(make, std::make_index_sequence<field_count<T>>{}) {}

 private:
  template <class Make, std::size_t... I>
  Wrapped(Make& make, std::index_sequence<I...> /*fields*/)
      : Fields<T>::template Of<Wrap>{make(std::integral_constant<std::size_t, I>{})...} {}
};

/// The host's T, of a traced one that was computed outside a kernel.
template <Storable T, class X>
T plain_of(const X& traced) {
  if constexpr (Leaf<T>) {
    return number_in<T>(host_number(traced.held()));
  } else {
    T plain{};
    for_each_field<T>(
        [&](auto i) { field<T, i>(plain) = plain_of<FieldType<T, i>>(field<T, i>(traced)); });
    return plain;
  }
}

/// A host T or a traced one, or what is computed as the same type.
template <class X, class T>
concept HostOrTraced = std::same_as<Computed<TypeOf<X>>, Computed<T>>;

}  // namespace detail

/// A traced struct: each field is a `Value`.
template <Struct T>
class Value<T> : public detail::Wrapped<T, crosslane::Value> {
  using Base = detail::Wrapped<T, crosslane::Value>;

 public:
  using TracedType = Computed<T>;
  using Base::Base;

  /// All fields zero.
  Value(Location where = Location::current())
      : Base(std::in_place, [&](auto i) { return Value<detail::FieldType<T, i>>(where); }) {}

  template <detail::HostOrTraced<T> X>
  Value(const X& source, Location where = Location::current())
      : Base(std::in_place, [&](auto i) {
          return Value<detail::FieldType<T, i>>(detail::field<T, i>(source), where);
        }) {}

  /// One initialiser a field, in the order of `CROSSLANE_STRUCT`.
  template <class... X>
    requires(sizeof...(X) == detail::field_count<T> && ((Traced<X> || Storable<X>) && ...) &&
             !(detail::HostOrTraced<X, T> || ...))
  Value(const X&... fields)
      : Base(std::in_place, [&](auto i) {
          return Value<detail::FieldType<T, i>>(std::get<i>(std::tie(fields...)), Location{});
        }) {}

  Value(const Value&) = default;
  ~Value() = default;

  // Not to a temporary, such as an element of an `In`.
  Value& operator=(const Value&) & = default;

  /// Outside a kernel, the struct.
  template <std::same_as<T> Plain>
  explicit operator Plain() const {
    return detail::plain_of<T>(*this);
  }
};

/// A struct of variables.
template <Struct T>
class Var<T> : public detail::Wrapped<T, crosslane::Var> {
  using Base = detail::Wrapped<T, crosslane::Var>;

 public:
  using TracedType = Computed<T>;

  /// All fields zero.
  Var(Location where = Location::current()) : Var(Value<T>(where), where) {}

  template <detail::HostOrTraced<T> X>
  Var(const X& initial, Location where = Location::current())
      : Base(std::in_place, [&](auto i) {
          return Var<detail::FieldType<T, i>>(detail::field<T, i>(initial), where);
        }) {}

  template <detail::HostOrTraced<T> X>
  void operator=(const X& source) {  // NOLINT(misc-unconventional-assign-operator): as for scalars
    const builder::CalledFrom call({});
    const Value<T> value(source);  // NOLINT(performance-unnecessary-copy-initialization)
    detail::for_each_field<T>(
        [&](auto i) { detail::field<T, i>(*this) = detail::field<T, i>(value); });
  }

  /// Outside a kernel, the struct.
  template <std::same_as<T> Plain>
  explicit operator Plain() const {
    return detail::plain_of<T>(*this);
  }
};

/// `condition ? a : b`, field by field.
template <class A, class B, Struct T = detail::Common<A, B>>
Value<T> select(detail::Operand<bool> condition, const A& a, const B& b) {
  return Value<T>(std::in_place, [&](auto i) {
    return select(condition, detail::field<T, i>(a), detail::field<T, i>(b));
  });
}

template <detail::HostTruth Truth, class A, std::same_as<A> B, detail::Yielding... None>
  requires Struct<A>
A select(Truth condition, const A& a, const B& b, None... /*none*/) {
  return condition ? a : b;
}

namespace detail {

/// Builds a traced T from `make(type, offset)`, called for each scalar in it in order.
template <Storable T, class Make>
Value<T> build_from_scalars(Make&& make, std::size_t offset = 0) {
  if constexpr (Leaf<T>) {
    return Value<T>(make(type_of<T>, offset));
  } else {
    return Value<T>(std::in_place, [&](auto i) {
      return build_from_scalars<FieldType<T, i>>(make, offset + Fields<T>::offsets[i]);
    });
  }
}

template <Storable T>
Value<Computed<T>> as_computed(const Value<T>& value, [[maybe_unused]] Location where) {
  if constexpr (std::is_same_v<T, Computed<T>>) {
    return value;
  } else {
    return {value, where};
  }
}

/// Calls `visit(scalar, offset)` for each scalar of a host or traced T in order.
template <Storable T, class X, class Visit>
void for_each_scalar(const X& object, Visit&& visit, std::size_t offset = 0) {
  if constexpr (Leaf<T>) {
    visit(object, offset);
  } else {
    for_each_field<T>([&](auto i) {
      for_each_scalar<FieldType<T, i>>(field<T, i>(object), visit, offset + Fields<T>::offsets[i]);
    });
  }
}

/// The scalars of a traced number or struct, in order.
using Record = std::vector<builder::Value>;

template <Storable T>
Record scalars_of(const Value<T>& value) {
  Record scalars;
  for_each_scalar<T>(value,
                     [&](const auto& scalar, std::size_t) { scalars.push_back(scalar.held()); });
  return scalars;
}

template <Storable T>
Value<T> from_scalars(std::span<const builder::Value> scalars) {
  std::size_t next = 0;
  return build_from_scalars<T>([&](Type, std::size_t) { return scalars[next++]; });
}

}  // namespace detail
}  // namespace crosslane

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define CROSSLANE_DETAIL_PARENS ()
#define CROSSLANE_DETAIL_SCAN4(...) __VA_ARGS__
#define CROSSLANE_DETAIL_SCAN3(...) \
  CROSSLANE_DETAIL_SCAN4(CROSSLANE_DETAIL_SCAN4(CROSSLANE_DETAIL_SCAN4(__VA_ARGS__)))
#define CROSSLANE_DETAIL_SCAN2(...) \
  CROSSLANE_DETAIL_SCAN3(CROSSLANE_DETAIL_SCAN3(CROSSLANE_DETAIL_SCAN3(__VA_ARGS__)))
#define CROSSLANE_DETAIL_SCAN(...) \
  CROSSLANE_DETAIL_SCAN2(CROSSLANE_DETAIL_SCAN2(CROSSLANE_DETAIL_SCAN2(__VA_ARGS__)))
// Applies `macro` to each name, with `between()` between them. Each rescan expands one more.
#define CROSSLANE_DETAIL_EACH(macro, between, ...) \
  CROSSLANE_DETAIL_SCAN(CROSSLANE_DETAIL_NEXT(macro, between, __VA_ARGS__))
#define CROSSLANE_DETAIL_NEXT(macro, between, name, ...)                                         \
  macro(name)                                                                                    \
      __VA_OPT__(between CROSSLANE_DETAIL_PARENS CROSSLANE_DETAIL_AGAIN CROSSLANE_DETAIL_PARENS( \
          macro, between, __VA_ARGS__))
#define CROSSLANE_DETAIL_AGAIN() CROSSLANE_DETAIL_NEXT
#define CROSSLANE_DETAIL_COMMA() ,
#define CROSSLANE_DETAIL_NOTHING()
#define CROSSLANE_DETAIL_MEMBER(name) Wrap<decltype(Host::name)> name;
#define CROSSLANE_DETAIL_REFERENCE(name) object.name
#define CROSSLANE_DETAIL_OFFSET(name) offsetof(Host, name)

#define CROSSLANE_DETAIL_FIELDS(...)                                                             \
  template <template <class> class Wrap>                                                         \
  struct Of {                                                                                    \
    CROSSLANE_DETAIL_EACH(CROSSLANE_DETAIL_MEMBER, CROSSLANE_DETAIL_NOTHING, __VA_ARGS__)        \
  };                                                                                             \
  static auto tie(auto& object) {                                                                \
    return std::tie(                                                                             \
        CROSSLANE_DETAIL_EACH(CROSSLANE_DETAIL_REFERENCE, CROSSLANE_DETAIL_COMMA, __VA_ARGS__)); \
  }                                                                                              \
  static constexpr std::array offsets{                                                           \
      CROSSLANE_DETAIL_EACH(CROSSLANE_DETAIL_OFFSET, CROSSLANE_DETAIL_COMMA, __VA_ARGS__)};

/// Makes a plain struct usable in kernels: `CROSSLANE_STRUCT(Body, position, mass);` at global
/// scope. Fields are scalars, vectors or other such structs; there may be up to 32.
#define CROSSLANE_STRUCT(Name, ...)             \
  template <>                                   \
  struct crosslane::Fields<Name> {              \
    using Host = detail::Described<Fields>::Is; \
    CROSSLANE_DETAIL_FIELDS(__VA_ARGS__)        \
  }
// NOLINTEND(bugprone-macro-parentheses)
