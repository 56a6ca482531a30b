#pragma once

#include "compare/peers/cuda/kernels.hpp"

#include <type_traits>

namespace crosslane::peers::cuda {
namespace {

template <class T>
struct alignas(16) Quad {
  T x, y, z, w;
};

template <bool Fast, class T>
__device__ T inverse_root(T x) {
  if constexpr (Fast && std::is_same_v<T, float>) {
    // What --use_fast_math makes of rsqrtf.
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(x));
    return x;
  } else {
    return rsqrt(x);
  }
}

template <bool Fast, bool Softened, class T>
__device__ void add_pull(Quad<T>& sum, const Quad<T>& me, const Quad<T>& other,
                         T softening_squared) {
  const T x = other.x - me.x, y = other.y - me.y, z = other.z - me.z;
  const T squared = fma(x, x, fma(y, y, fma(z, z, softening_squared)));
  const T inverse = Softened || squared > 0 ? inverse_root<Fast>(squared) : T{0};
  const T factor = other.w * inverse * (inverse * inverse);
  sum.x = fma(x, factor, sum.x);
  sum.y = fma(y, factor, sum.y);
  sum.z = fma(z, factor, sum.z);
}

template <bool Fast, bool Softened, int PerThread, class T>
__global__ void nbody(Quad<T>* __restrict__ accelerations, const Quad<T>* __restrict__ bodies,
                      T softening_squared, int count) {
  __shared__ Quad<T> tile[block_size];
  const int thread = threadIdx.x;
  const int first = blockIdx.x * block_size * PerThread + thread;
  Quad<T> me[PerThread];
  Quad<T> total[PerThread] = {};
  for (int r = 0; r < PerThread; ++r) me[r] = bodies[min(first + r * block_size, count - 1)];
  for (int start = 0; start < count; start += block_size) {
    // The last tile is filled up with bodies of no mass.
    Quad<T> staged = bodies[min(start + thread, count - 1)];
    if (start + thread >= count) staged.w = 0;
    tile[thread] = staged;
    __syncthreads();
    Quad<T> part[PerThread] = {};
#pragma unroll 16
    for (int j = 0; j < block_size; ++j) {
      const Quad<T> other = tile[j];
      for (int r = 0; r < PerThread; ++r) {
        add_pull<Fast, Softened>(part[r], me[r], other, softening_squared);
      }
    }
    for (int r = 0; r < PerThread; ++r) {
      total[r] = {total[r].x + part[r].x, total[r].y + part[r].y, total[r].z + part[r].z, 0};
    }
    __syncthreads();
  }
  for (int r = 0; r < PerThread; ++r) {
    if (first + r * block_size < count) accelerations[first + r * block_size] = total[r];
  }
}

template <int PerThread, class T>
void launch_nbody_with(cudaStream_t stream, bool fast, void* accelerations, const void* bodies,
                       T softening_squared, int count) {
  const auto softened = fast ? nbody<true, true, PerThread, T> : nbody<false, true, PerThread, T>;
  const auto bare = fast ? nbody<true, false, PerThread, T> : nbody<false, false, PerThread, T>;
  const auto kernel = softening_squared > 0 ? softened : bare;
  kernel<<<blocks_for(count, block_size * PerThread), block_size, 0, stream>>>(
      static_cast<Quad<T>*>(accelerations), static_cast<const Quad<T>*>(bodies), softening_squared,
      count);
}

}  // namespace

template <class T>
void launch_nbody(cudaStream_t stream, bool fast, void* accelerations, const void* bodies,
                  T softening_squared, int count) {
  // Two bodies a thread halve the reads of the tile, but few bodies would then leave the GPU idle.
  const auto launch = count >= 1 << 17 ? launch_nbody_with<2, T> : launch_nbody_with<1, T>;
  launch(stream, fast, accelerations, bodies, softening_squared, count);
}

}  // namespace crosslane::peers::cuda
