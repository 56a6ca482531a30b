#pragma once

#include "compare/peers/kokkos/versions/products.hpp"

// NOLINTBEGIN(performance-unnecessary-value-param): Views are handles, which lambdas copy anyway.
namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

template <class T, int Length = on_gpu ? 16 / sizeof(T) : 2048>
void dot(const Space& space, Kokkos::View<Total<T>, Space> out, Array<const T> a,
         Array<const T> b) {
  Kokkos::parallel_reduce(
      "dot", Range(space, 0, parts_of(a.size(), Length)),
      KOKKOS_LAMBDA(std::int64_t i, Total<T>& sum) {
        sum += run_product<Length>(a.data(), b.data(), i, a.size());
      },
      out);
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
// NOLINTEND(performance-unnecessary-value-param)
