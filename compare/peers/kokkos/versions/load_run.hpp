#pragma once

// With one element for each index, Kokkos's patterns leave much of a GPU's bandwidth unused, so an
// index takes a run of them.

#include "compare/peers/kokkos/views.hpp"

namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

template <class T, int Length>
struct alignas(on_gpu&& Length > 1 ? 16 : sizeof(T)) Run {
  T at[Length];
};

/// Run `i` of `count` elements, with zeros beyond them.
template <int Length, class T>
KOKKOS_INLINE_FUNCTION Run<T, Length> load_run(const T* from, std::int64_t i, std::int64_t count) {
  const auto* runs = reinterpret_cast<const Run<T, Length>*>(from);
  if (Length == 1 || (i + 1) * Length <= count) return runs[i];
  Run<T, Length> run;
  for (int k = 0; k < Length; ++k) run.at[k] = i * Length + k < count ? from[i * Length + k] : 0;
  return run;
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
