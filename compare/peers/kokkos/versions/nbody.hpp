#pragma once

// A team passes the bodies through its scratch memory, a tile at a time. Each thread has several
// bodies of its own, which share the reads of the tile and on a CPU are the lanes of its vectors.

#include <cmath>

#include "compare/peers/kokkos/views.hpp"

// NOLINTBEGIN(performance-unnecessary-value-param): Views are handles, which lambdas copy anyway.
namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

template <class T>
struct alignas(on_gpu ? 16 : sizeof(T)) Quad {
  T x, y, z, w;
};

template <class T>
KOKKOS_INLINE_FUNCTION T inverse_root(T x) {
#ifdef KOKKOS_ENABLE_CUDA
  return Kokkos::rsqrt(x);
#else
  return 1 / std::sqrt(x);
#endif
}

template <class T, int Count>
struct Vectors {
  T x[Count], y[Count], z[Count];
};

template <bool Softened, class T, int Own>
KOKKOS_INLINE_FUNCTION void add_pulls(Vectors<T, Own>& sum, const Vectors<T, Own>& own,
                                      Quad<T> other, T softening_squared) {
#pragma omp simd
  for (int r = 0; r < Own; ++r) {
    const T x = other.x - own.x[r], y = other.y - own.y[r], z = other.z - own.z[r];
    const T squared = softening_squared + x * x + y * y + z * z;
    // At distance zero any finite factor gives no force.
    const T inverse = inverse_root(Softened || squared != 0 ? squared : 1);
    const T factor = other.w * inverse * (inverse * inverse);
    sum.x[r] += x * factor;
    sum.y[r] += y * factor;
    sum.z[r] += z * factor;
  }
}

template <bool Softened, int Own, class T>
void pull_bodies(const Space& space, Array<Quad<T>> accelerations, Array<const Quad<T>> bodies,
                 T softening_squared) {
  constexpr int tile_bodies = 256;
  using Tile = Scratch<Quad<T>*>;
  const int count = bodies.size();
  Teams teams(space, parts_of(count, team_size * Own), team_size);
  teams.set_scratch_size(0, Kokkos::PerTeam(Tile::shmem_size(tile_bodies)));
  Kokkos::parallel_for(
      "nbody", teams, KOKKOS_LAMBDA(const Team& team) {
        const Tile tile(team.team_scratch(0), tile_bodies);
        const int first = (team.league_rank() * team_size + team.team_rank()) * Own;
        Vectors<T, Own> own, total{};
        for (int r = 0; r < Own; ++r) {
          const Quad<T> body = bodies(first + r < count ? first + r : 0);
          own.x[r] = body.x, own.y[r] = body.y, own.z[r] = body.z;
        }
        for (int start = 0; start < count; start += tile_bodies) {
          // The last tile is filled up with bodies of no mass.
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{tile_bodies}), [&](int j) {
            tile(j) = bodies(start + j < count ? start + j : 0);
            if (start + j >= count) tile(j).w = 0;
          });
          team.team_barrier();
          Vectors<T, Own> part{};
          CROSSLANE_GPU_PRAGMA(unroll 16)
          for (int j = 0; j < tile_bodies; ++j) {
            add_pulls<Softened>(part, own, tile(j), softening_squared);
          }
          for (int r = 0; r < Own; ++r) {
            total.x[r] += part.x[r], total.y[r] += part.y[r], total.z[r] += part.z[r];
          }
          team.team_barrier();
        }
        for (int r = 0; r < Own; ++r) {
          if (first + r < count) accelerations(first + r) = {total.x[r], total.y[r], total.z[r], 0};
        }
      });
}

template <class T>
void nbody(const Space& space, Array<Quad<T>> accelerations, Array<const Quad<T>> bodies,
           T softening_squared) {
  // With few bodies, two for each thread would leave a GPU idle.
  constexpr int few = on_gpu ? 1 : 16, many = on_gpu ? 2 : 16;
  const auto softened =
      bodies.size() < 1 << 17 ? pull_bodies<true, few, T> : pull_bodies<true, many, T>;
  const auto bare =
      bodies.size() < 1 << 17 ? pull_bodies<false, few, T> : pull_bodies<false, many, T>;
  (softening_squared > 0 ? softened : bare)(space, accelerations, bodies, softening_squared);
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
// NOLINTEND(performance-unnecessary-value-param)
