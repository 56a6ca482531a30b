#pragma once

#include "compare/peers/cuda/versions/products.cuh"

namespace crosslane::peers::cuda {
namespace {

template <class T>
__global__ void dot_parts(T* partials, const T* __restrict__ a, const T* __restrict__ b,
                          std::size_t count) {
  const T sum = block_sum(share_of_dot<true>(a, b, count, blockIdx.x * block_size + threadIdx.x,
                                             gridDim.x * block_size));
  if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

template <class T>
__global__ void sum_parts(T* out, const T* partials, int count) {
  T sum = 0;
  for (int i = threadIdx.x; i < count; i += block_size) sum += partials[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) *out = sum;
}

}  // namespace

template <class T>
void launch_dot(cudaStream_t stream, T* out, T* partials, int blocks, const T* a, const T* b,
                std::size_t count) {
  dot_parts<<<blocks, block_size, 0, stream>>>(partials, a, b, count);
  sum_parts<<<1, block_size, 0, stream>>>(out, partials, blocks);
}

}  // namespace crosslane::peers::cuda
