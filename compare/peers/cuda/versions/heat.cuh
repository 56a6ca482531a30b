#pragma once

// A thread takes 16 bytes of a row and marches along the slowest dimension, so that the neighbours
// along it stay in registers. A layer is a row in two dimensions and a plane in three.

#include "compare/peers/cuda/kernels.hpp"

namespace crosslane::peers::cuda {
namespace {

constexpr int layers_each = 4;

template <class T, int Count>
struct alignas(Count * sizeof(T)) Cells {
  T at[Count];
};

template <class T, int Count, bool Solid>
__global__ void __launch_bounds__(block_size)
    diffuse(T* __restrict__ next, const T* __restrict__ cells, int width, int rows, int layers,
            T rate) {
  using Run = Cells<T, Count>;
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) * Count;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int first = blockIdx.z * layers_each;
  if (x >= width || y >= rows) return;
  const auto load = [&](int place) { return *reinterpret_cast<const Run*>(cells + place); };
  const auto place_in = [&](int layer) {
    return (min(max(layer, 0), layers - 1) * rows + y) * width + x;
  };

  Run column[layers_each + 2];
#pragma unroll
  for (int k = 0; k < layers_each + 2; ++k) column[k] = load(place_in(first + k - 1));
#pragma unroll
  for (int k = 0; k < layers_each; ++k) {
    const int layer = first + k;
    const int place = place_in(layer);
    const bool inner = layer > 0 && layer < layers - 1 && (!Solid || (y > 0 && y < rows - 1));
    const Run own = column[k + 1];
    const T left = cells[x > 0 ? place - 1 : place];
    const T right = cells[x + Count < width ? place + Count : place];
    const Run above = Solid ? load(y > 0 ? place - width : place) : Run{};
    const Run below = Solid ? load(y < rows - 1 ? place + width : place) : Run{};
    Run result;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      T around = column[k].at[i] + column[k + 2].at[i];
      around += i > 0 ? own.at[max(i - 1, 0)] : left;
      around += i < Count - 1 ? own.at[min(i + 1, Count - 1)] : right;
      if (Solid) around += above.at[i] + below.at[i];
      const T stepped = own.at[i] + rate * (around - (Solid ? 6 : 4) * own.at[i]);
      result.at[i] = inner && x + i > 0 && x + i < width - 1 ? stepped : own.at[i];
    }
    if (layer < layers) *reinterpret_cast<Run*>(next + place) = result;
  }
}

template <class T, int Count, bool Solid>
void launch_layers(cudaStream_t stream, T* next, const T* cells, const GridShape& shape, T rate) {
  const dim3 block = Solid ? dim3(32, block_size / 32) : dim3(block_size);
  const dim3 grid(blocks_for(shape.width, block.x * Count), blocks_for(shape.rows, block.y),
                  blocks_for(shape.layers, layers_each));
  diffuse<T, Count, Solid>
      <<<grid, block, 0, stream>>>(next, cells, shape.width, shape.rows, shape.layers, rate);
}

}  // namespace

bool heat_fits(const GridShape& shape) {
  constexpr unsigned most_blocks = 65535;
  return blocks_for(shape.rows, block_size / 32) <= most_blocks &&
         blocks_for(shape.layers, layers_each) <= most_blocks;
}

template <class T>
void launch_heat(cudaStream_t stream, T* next, const T* cells, const GridShape& shape, T rate) {
  constexpr int wide = 16 / sizeof(T);
  const auto launch =
      shape.width % wide == 0
          ? (shape.solid ? launch_layers<T, wide, true> : launch_layers<T, wide, false>)
          : (shape.solid ? launch_layers<T, 1, true> : launch_layers<T, 1, false>);
  launch(stream, next, cells, shape, rate);
}

}  // namespace crosslane::peers::cuda
