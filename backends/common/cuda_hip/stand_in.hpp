#pragma once

// For holding our declarations of a vendor's functions against its headers, at compile time.

#include <type_traits>

namespace crosslane::cuda_hip {

/// The type by which we stand in for one of the vendor's. A backend adds its handles.
template <class T>
struct StandIn {
  using Type = T;
};

template <class T>
  requires(std::is_enum_v<T> && sizeof(T) == sizeof(int))
struct StandIn<T> {
  using Type = int;
};

template <class T>
struct StandIn<T*> {
  using Type = typename StandIn<T>::Type*;
};

template <class Result, class... Parameters>
auto stand_in_for(Result (*)(Parameters...)) ->
    typename StandIn<Result>::Type (*)(typename StandIn<Parameters>::Type...);

}  // namespace crosslane::cuda_hip

// NOLINTBEGIN(bugprone-macro-parentheses): types and members.
#define CROSSLANE_STAND_IN(Theirs, Ours)        \
  template <>                                   \
  struct crosslane::cuda_hip::StandIn<Theirs> { \
    using Type = Ours;                          \
  }

#define CROSSLANE_CHECK_DECLARATION(symbol, ...) \
  static_assert(std::is_same_v<decltype(crosslane::cuda_hip::stand_in_for(&symbol)), __VA_ARGS__>);

// These two take the rows of a backend's lists of functions.
#define CROSSLANE_CHECK_ENTRY_POINT(member, symbol) \
  CROSSLANE_CHECK_DECLARATION(symbol, decltype(crosslane::cuda_hip::EntryPoints::member))
#define CROSSLANE_CHECK_FUNCTION(member, symbol, Result, ...) \
  CROSSLANE_CHECK_DECLARATION(symbol, Result (*)(__VA_ARGS__))
// NOLINTEND(bugprone-macro-parentheses)
