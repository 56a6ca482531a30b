#pragma once

#include "compare/peers/cuda/versions/wide.cuh"

namespace crosslane::peers::cuda {

/// The sum over the block, in its first thread.
template <class T>
__device__ T block_sum(T value) {
  __shared__ T of_warps[block_size / 32];
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_down_sync(~0U, value, gap);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < block_size / 32; ++warp) value += of_warps[warp];
  }
  return value;
}

/// One thread's share of a dot product that `threads` work on.
template <bool Aligned, class T>
__device__ T share_of_dot(const T* __restrict__ a, const T* __restrict__ b, std::size_t count,
                          std::size_t thread, std::size_t threads) {
  const std::size_t wides = Aligned ? count / Wide<T>::size : 0;
  Wide<T> sums{};
  if constexpr (Aligned) {
#pragma unroll 4
    for (std::size_t i = thread; i < wides; i += threads) {
      const Wide<T> left = load_wide(a, i);
      const Wide<T> right = load_wide(b, i);
      for (int k = 0; k < Wide<T>::size; ++k) sums.at[k] += left.at[k] * right.at[k];
    }
  }
  T sum = 0;
  for (int k = 0; k < Wide<T>::size; ++k) sum += sums.at[k];
  for (std::size_t i = wides * Wide<T>::size + thread; i < count; i += threads) sum += a[i] * b[i];
  return sum;
}

}  // namespace crosslane::peers::cuda
