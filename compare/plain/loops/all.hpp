#pragma once

// Peers are compiled apart from the kernels, and know a loop by its place in this list.

#include <cstddef>
#include <type_traits>

#include "compare/plain/loops/arithmetic.hpp"
#include "compare/plain/loops/irregular.hpp"
#include "compare/plain/loops/matrices.hpp"
#include "compare/plain/loops/particles.hpp"
#include "compare/plain/loops/stencils.hpp"

namespace crosslane::plain {

template <auto... Bodies>
struct LoopList {};

namespace loops {

using All =
    LoopList<stencil_2d, stencil_3d, life, lattice_boltzmann, filter, axpy, matrix_product,
             row_sums, running_sums, transposed_product, transpose, tridiagonal, sparse_rows,
             mesh_gather, binary_search, deposit, byte_counts, all_pairs, neighbour_forces,
             particle_push, escape_time, black_scholes, kepler, nearest_centroid>;

}  // namespace loops

/// Does not compile for a body that the list lacks.
template <auto Body, auto First, auto... Others>
constexpr std::size_t place_in(LoopList<First, Others...> /*list*/) {
  if constexpr (std::is_same_v<LoopList<Body>, LoopList<First>>) {
    return 0;
  } else {
    return 1 + place_in<Body>(LoopList<Others...>());
  }
}

}  // namespace crosslane::plain
