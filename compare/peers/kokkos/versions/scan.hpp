#pragma once

#include "compare/peers/kokkos/versions/store_run.hpp"

// NOLINTBEGIN(performance-unnecessary-value-param): Views are handles, which lambdas copy anyway.
namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

template <class T, int Length = (on_gpu ? 32 : 64) / sizeof(T)>
void scan(const Space& space, Array<T> sums, Array<const T> x, bool exclusive) {
  Kokkos::parallel_scan(
      "scan", Range(space, 0, parts_of(x.size(), Length)),
      KOKKOS_LAMBDA(std::int64_t i, Total<T>& carry, bool is_final) {
        auto run = load_run<Length>(x.data(), i, x.size());
        T total = 0;
        for (T& element : run.at) {
          const T before = total;
          total += element;
          element = static_cast<T>(carry) + (exclusive ? before : total);
        }
        if (is_final) store_run(sums, i, run);
        carry += total;
      });
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
// NOLINTEND(performance-unnecessary-value-param)
