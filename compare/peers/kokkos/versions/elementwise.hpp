#pragma once

#include "compare/peers/kokkos/versions/store_run.hpp"

// NOLINTBEGIN(performance-unnecessary-value-param): Views are handles, which lambdas copy anyway.
namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

template <class T, int Length = on_gpu ? 16 / sizeof(T) : 1>
void triad(const Space& space, Array<T> out, Array<const T> a, Array<const T> b, T constant) {
  Kokkos::parallel_for(
      "triad", Range(space, 0, parts_of(a.size(), Length)), KOKKOS_LAMBDA(std::int64_t i) {
        auto sum = load_run<Length>(a.data(), i, a.size());
        const auto term = load_run<Length>(b.data(), i, a.size());
        for (int k = 0; k < Length; ++k) sum.at[k] += constant * term.at[k];
        store_run(out, i, sum);
      });
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
// NOLINTEND(performance-unnecessary-value-param)
