#pragma once

// How many consecutive positions suit a kernel's parameters. Not for use by programs.

#include <crosslane/tunables.hpp>

namespace crosslane::detail {

template <class Element, Access access>
int run_for(const Argument<Element, 1, access>* /*array*/) {
  return elements_per_access<Element>();
}

inline int run_for(const void* /*other*/) { return 1; }

/// Enough consecutive positions to fill a wide access to each array among the parameters.
template <class... P>
int run_length() {
  return std::max({1, run_for(static_cast<const P*>(nullptr))...});
}

}  // namespace crosslane::detail
