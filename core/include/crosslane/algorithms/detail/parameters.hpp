#pragma once

// The kernel parameters P that a program adds to those of an algorithm. Not for use by programs.

#include <crosslane/queue.hpp>
#include <crosslane/tunables.hpp>

#include <functional>
#include <tuple>

namespace crosslane::detail {

/// A program's function that still lacks its last arguments, the P. The call declares those, and
/// takes the bytes of the `Fixed` ones.
template <class Signature>
using Unbound = std::function<std::function<Signature>(std::string_view fixed)>;

template <class... P, class Function>
auto unbound(Function function) {
  return [kept = std::move(function)]([[maybe_unused]] std::string_view fixed) {
    // Braces make the parameters in order, which a call would not.
    return [&kept, last = std::tuple<P...>{Parameter<P>::trace(fixed)...}](const auto& first) {
      return std::apply([&](const P&... arguments) { return kept(first, arguments...); }, last);
    };
  };
}

/// The result refers to the views among the `arguments`.
template <class... P>
RawArguments raw_arguments(const HostType<P>&... arguments) {
  RawArguments raw;
  (HostArgument<P>::add(raw, arguments), ...);
  return raw;
}

template <class Element, int Dimensions, Access access>
int run_for(const Argument<Element, Dimensions, access>* /*array*/, int most_dimensions) {
  return Dimensions <= most_dimensions ? elements_per_access<Element>() : 1;
}

inline int run_for(const void* /*other*/, int /*most_dimensions*/) { return 1; }

/// Enough consecutive positions to fill a wide access to each array among the parameters.
template <int MostDimensions, class... P>
int run_length() {
  return std::max({1, run_for(static_cast<const P*>(nullptr), MostDimensions)...});
}

}  // namespace crosslane::detail
