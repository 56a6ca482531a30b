#pragma once

#include <crosslane/algorithms/detail/if_real.hpp>
#include <crosslane/crosslane.hpp>

namespace crosslane {

/// y = alpha * x + y.
template <class T, class = detail::IfReal<Computed<T>>>
void axpy(const Queue& queue, Computed<T> alpha, const View<T>& x, const View<T>& y,
          Location where = Location::current());

}  // namespace crosslane
