#pragma once

#include "compare/peers/cuda/kernels.hpp"

namespace crosslane::peers::cuda {

/// What one 16-byte access moves.
template <class T>
struct alignas(16) Wide {
  static constexpr int size = 16 / sizeof(T);
  T at[size];
};

template <class T>
__device__ Wide<T> load_wide(const T* __restrict__ array, std::size_t index) {
  return reinterpret_cast<const Wide<T>*>(array)[index];
}

}  // namespace crosslane::peers::cuda
