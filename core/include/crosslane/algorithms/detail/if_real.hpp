#pragma once

#include <crosslane/detail/types.hpp>

namespace crosslane::detail {

template <class T>
constexpr bool is_wide_real() {
  static_assert(
      !Real16<T>,
      "This algorithm takes float or double. Copy half or bfloat16 to a buffer of float first.");
  return Real<T>;
}

/// Constrains a function template whose instances are in the library. Compilers disagree on the
/// symbol of one that names a concept, and a program's need not be the library's.
template <class T>
using IfReal = std::enable_if_t<is_wide_real<T>()>;

}  // namespace crosslane::detail
