#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <string_view>

#include "workloads/io/arrays/array.hpp"

// Carries the integers of a text file into an array without rounding them.
namespace crosslane::io {

/// Holds any `double` and any integer of 64 bits.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

struct ExactNumber {
  Exact value = 0;
  /// Written as an integer of up to 64 bits.
  bool is_integer = false;
  /// Written as a longer integer, which `value` is not.
  bool is_rounded = false;
};

/// Takes what `parse_number` takes.
[[nodiscard]] std::optional<ExactNumber> parse_exactly(std::string_view text, char decimal_mark);

/// Values `at(0)` to `at(count - 1)`. Integers become the first of `std::int64_t` and
/// `std::uint64_t` that holds them all, and the rest `double`, or `Exact` if that would round one.
[[nodiscard]] Numbers to_numbers(std::size_t count, const std::function<Exact(std::size_t)>& at,
                                 bool are_integers);

}  // namespace crosslane::io
