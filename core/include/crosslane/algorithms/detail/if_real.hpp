#pragma once

#include <crosslane/detail/types.hpp>

namespace crosslane::detail {

/// Constrains a function template whose instances are in the library. Compilers disagree on the
/// symbol of one that names a concept, and a program's need not be the library's.
template <class T>
using IfReal = std::enable_if_t<Real<T>>;

}  // namespace crosslane::detail
