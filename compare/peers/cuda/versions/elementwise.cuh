#pragma once

#include "compare/peers/cuda/versions/wide.cuh"

namespace crosslane::peers::cuda {
namespace {

template <Formula F>
constexpr bool reads_b = F == Formula::add || F == Formula::triad;

template <Formula F, class T>
__device__ T apply(T a, T b, T constant) {
  if (F == Formula::scale) return constant * a;
  if (F == Formula::add) return a + b;
  if (F == Formula::add_constant) return a + constant;
  return F == Formula::triad ? a + constant * b : a;
}

template <Formula F, class T>
__global__ void elementwise(T* __restrict__ out, const T* __restrict__ a, const T* __restrict__ b,
                            T constant, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i < count / Wide<T>::size) {
    Wide<T> left = load_wide(a, i);
    const Wide<T> right = reads_b<F> ? load_wide(b, i) : left;
    for (int k = 0; k < Wide<T>::size; ++k)
      left.at[k] = apply<F>(left.at[k], right.at[k], constant);
    reinterpret_cast<Wide<T>*>(out)[i] = left;
    return;
  }
#pragma unroll 1
  for (std::size_t k = i * Wide<T>::size; k < count; ++k) {
    out[k] = apply<F>(a[k], reads_b<F> ? b[k] : T{0}, constant);
  }
}

}  // namespace

template <class T>
void launch_elementwise(cudaStream_t stream, Formula formula, T* out, const T* a, const T* b,
                        T constant, std::size_t count) {
  void (*const kernels[])(T*, const T*, const T*, T, std::size_t) = {
      elementwise<Formula::copy, T>, elementwise<Formula::scale, T>, elementwise<Formula::add, T>,
      elementwise<Formula::add_constant, T>, elementwise<Formula::triad, T>};
  const auto kernel = kernels[static_cast<int>(formula)];
  kernel<<<blocks_for(count, block_size * Wide<T>::size), block_size, 0, stream>>>(out, a, b,
                                                                                   constant, count);
}

}  // namespace crosslane::peers::cuda
