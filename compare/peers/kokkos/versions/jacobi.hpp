#pragma once

#include "compare/peers/kokkos/versions/products.hpp"

// NOLINTBEGIN(performance-unnecessary-value-param): Views are handles, which lambdas copy anyway.
namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

template <class T>
struct JacobiStep {
  Array<T> next;
  Array<const T> values, diagonal, b, x;
  /// Empty for a dense matrix.
  Array<const std::uint32_t> row_starts, columns;

  KOKKOS_INLINE_FUNCTION void finish(int row, T product) const {
    next(row) = x(row) + (b(row) - product) / diagonal(row);
  }
};

template <int Length, class T>
void dense_jacobi(const Space& space, JacobiStep<T> step) {
  const int order = step.x.size();
  Kokkos::parallel_for(
      "jacobi", Teams(space, order, on_gpu ? 128 : 1), KOKKOS_LAMBDA(const Team& team) {
        const T* row = &step.values(std::int64_t{team.league_rank()} * order);
        T product = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, static_cast<int>(parts_of(order, Length))),
            [&](int i, T& sum) { sum += run_product<Length>(row, step.x.data(), i, order); },
            product);
        Kokkos::single(Kokkos::PerTeam(team), [&] { step.finish(team.league_rank(), product); });
      });
}

template <class T>
void jacobi(const Space& space, JacobiStep<T> step) {
  if (step.row_starts.size() == 0) {
    if (!on_gpu || step.x.size() * sizeof(T) % 16 == 0) {
      return dense_jacobi<(on_gpu ? 32 / sizeof(T) : 2048)>(space, step);
    }
    return dense_jacobi<1>(space, step);
  }
  Kokkos::parallel_for(
      "jacobi_sparse", Range(space, 0, step.x.size()), KOKKOS_LAMBDA(int row) {
        T product = 0;
        for (auto k = step.row_starts(row); k < step.row_starts(row + 1); ++k) {
          product += step.values(k) * step.x(step.columns(k));
        }
        step.finish(row, product);
      });
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
// NOLINTEND(performance-unnecessary-value-param)
