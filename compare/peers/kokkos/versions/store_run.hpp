#pragma once

#include "compare/peers/kokkos/versions/load_run.hpp"

namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

template <int Length, class T>
KOKKOS_INLINE_FUNCTION void store_run(const Array<T>& to, std::int64_t i, Run<T, Length> run) {
  const std::int64_t count = to.size();
  if (Length == 1 || (i + 1) * Length <= count) {
    reinterpret_cast<Run<T, Length>*>(to.data())[i] = run;
    return;
  }
  for (int k = 0; k < Length; ++k) {
    if (i * Length + k < count) to(i * Length + k) = run.at[k];
  }
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
