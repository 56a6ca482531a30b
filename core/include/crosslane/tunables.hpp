#pragma once

// Common choices that a kernel makes from traits and tunables while it is traced.

#include <crosslane/kernel.hpp>

#include <algorithm>

namespace crosslane {

/// A `tunable` that counts something. A value outside 1 to `most` throws a `UsageError`.
int positive_tunable(std::string_view name, int default_value, const std::vector<int>& candidates,
                     int most = 1024, Location where = Location::current());

/// The same, with a quarter, half, twice and four times the default as its candidates.
int positive_tunable(std::string_view name, int default_value, int most = 1024,
                     Location where = Location::current());

/// How many consecutive elements of T an item does best to touch.
template <class T>
int elements_per_access() {
  return std::max(1, traits().access_bytes / static_cast<int>(sizeof(T)));
}

namespace detail {

/// A tunable that decides the order of a sum, and so is `when_exact` under exact math.
int order_tunable(std::string_view name, int default_value, int when_exact);

int streaming_group_size(std::size_t element_bytes, int threads);

}  // namespace detail

/// The tunable "group_size" of a group that sums elements of T. Where items are lanes the group
/// makes one vector; elsewhere it has `threads` items; under exact math, 64 anywhere.
template <class T>
int streaming_group_size(int threads) {
  return detail::streaming_group_size(sizeof(T), threads);
}

}  // namespace crosslane
