#pragma once

#include "compare/peers/cuda/versions/products.cuh"

namespace crosslane::peers::cuda {
namespace {

template <class T>
__device__ void store_component(const JacobiStep<T>& step, int row, T product) {
  step.next[row] = step.x[row] + (step.b[row] - product) / step.diagonal[row];
}

template <bool Aligned, class T>
__global__ void dense_jacobi(JacobiStep<T> step) {
  const T* row = step.values + std::size_t{blockIdx.x} * step.order;
  const T sum = block_sum(share_of_dot<Aligned>(row, step.x, step.order, threadIdx.x, block_size));
  if (threadIdx.x == 0) store_component(step, blockIdx.x, sum);
}

template <class T>
__global__ void sparse_jacobi(JacobiStep<T> step) {
  const int row = blockIdx.x * block_size + threadIdx.x;
  if (row >= step.order) return;
  T sum = 0;
  for (std::uint32_t k = step.row_starts[row]; k < step.row_starts[row + 1]; ++k) {
    sum += step.values[k] * step.x[step.columns[k]];
  }
  store_component(step, row, sum);
}

}  // namespace

template <class T>
void launch_jacobi(cudaStream_t stream, const JacobiStep<T>& step) {
  if (step.row_starts != nullptr) {
    sparse_jacobi<<<blocks_for(step.order, block_size), block_size, 0, stream>>>(step);
  } else if (step.order % Wide<T>::size == 0) {
    dense_jacobi<true><<<step.order, block_size, 0, stream>>>(step);
  } else {
    dense_jacobi<false><<<step.order, block_size, 0, stream>>>(step);
  }
}

}  // namespace crosslane::peers::cuda
