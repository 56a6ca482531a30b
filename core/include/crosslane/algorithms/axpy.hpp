#pragma once

#include <crosslane/algorithms/detail/if_real.hpp>
#include <crosslane/crosslane.hpp>

namespace crosslane {

/// y = alpha * x + y.
template <class T, class = detail::IfReal<T>>
void axpy(const Queue& queue, std::type_identity_t<T> alpha, const View<T>& x, const View<T>& y,
          Location where = Location::current());

}  // namespace crosslane
