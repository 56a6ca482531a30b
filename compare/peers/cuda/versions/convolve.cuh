#pragma once

#include "compare/peers/cuda/kernels.hpp"

namespace crosslane::peers::cuda {
namespace {

// A block filters a tile of samples; each of its threads has a column of `filter_rows` outputs.
constexpr int tile_columns = 128;
constexpr int filter_rows = 8;
constexpr int tile_rows = filter_rows * block_size / tile_columns;
constexpr int most_weights = 4096;

__constant__ float mask_weights[most_weights];

/// The position that stands in for `at`, or -1 for a zero.
__device__ int inside(int at, int size, Edge edge) {
  if (at >= 0 && at < size) return at;
  if (edge == Edge::zero) return -1;
  if (edge == Edge::clamp || size == 1) return at < 0 ? 0 : size - 1;
  const int period = edge == Edge::wrap ? size : 2 * size - 2;
  const int phase = (at % period + period) % period;
  return phase < size ? phase : period - phase;
}

/// Wide enough for four channels, so that it is a constant where the mask's size is.
__host__ __device__ int tile_pitch(int mask_width) { return tile_columns + 4 * (mask_width - 1); }

std::size_t tile_bytes(const FilterShape& shape) {
  return sizeof(float) * tile_pitch(shape.mask_width) * (tile_rows + shape.mask_height - 1);
}

template <class Sample>
__device__ void stage_tile(float* tile, const Sample* __restrict__ from, const FilterShape& shape,
                           int mask_width, int mask_height) {
  const int samples = shape.width * shape.channels;
  const int columns = tile_columns + (mask_width - 1) * shape.channels;
  const int rows = tile_rows + mask_height - 1;
  const int top = static_cast<int>(blockIdx.y) * tile_rows - mask_height / 2;
  const bool rows_inside = top >= 0 && top + rows <= shape.height;
  for (int column = threadIdx.x; column < columns; column += tile_columns) {
    const int shifted = blockIdx.x * tile_columns + column;
    int sample = shifted - mask_width / 2 * shape.channels;
    if (sample < 0 || sample >= samples) {
      const int x = inside(shifted / shape.channels - mask_width / 2, shape.width, shape.edge);
      sample = x < 0 ? -1 : x * shape.channels + shifted % shape.channels;
    }
    float* staged = tile + column;
    if (rows_inside && sample >= 0) {
#pragma unroll 8
      for (int row = threadIdx.y; row < rows; row += block_size / tile_columns) {
        staged[row * tile_pitch(mask_width)] = from[(top + row) * samples + sample];
      }
      continue;
    }
#pragma unroll 1
    for (int row = threadIdx.y; row < rows; row += block_size / tile_columns) {
      const int y = inside(top + row, shape.height, shape.edge);
      staged[row * tile_pitch(mask_width)] = y < 0 || sample < 0 ? 0 : from[y * samples + sample];
    }
  }
}

/// `Size` is that of a square mask, or 0 for any mask.
template <int Size, class Sample>
__global__ void filter(Sample* __restrict__ to, const Sample* __restrict__ from,
                       FilterShape shape) {
  extern __shared__ float tile[];
  const int mask_width = Size > 0 ? Size : shape.mask_width;
  const int mask_height = Size > 0 ? Size : shape.mask_height;
  stage_tile(tile, from, shape, mask_width, mask_height);
  __syncthreads();

  const int pitch = tile_pitch(mask_width);
  const float* corner = tile + threadIdx.y * filter_rows * pitch + threadIdx.x;
  float sums[filter_rows];
  for (float& sum : sums) sum = 0.5F;
#pragma unroll
  for (int i = 0; i < mask_width; ++i) {
    const float* column = corner + i * shape.channels;
#pragma unroll
    for (int j = 0; j < mask_height; ++j) {
      const float weight = mask_weights[j * mask_width + i];
#pragma unroll
      for (int r = 0; r < filter_rows; ++r) sums[r] += weight * column[(j + r) * pitch];
    }
  }

  const int samples = shape.width * shape.channels;
  const int sample = blockIdx.x * tile_columns + threadIdx.x;
  const bool is_alpha = shape.channels % 2 == 0 && (~sample & (shape.channels - 1)) == 0;
#pragma unroll
  for (int r = 0; r < filter_rows; ++r) {
    const int y = blockIdx.y * tile_rows + threadIdx.y * filter_rows + r;
    if (sample >= samples || y >= shape.height) return;
    const int at = y * samples + sample;
    to[at] =
        is_alpha ? from[at] : static_cast<Sample>(__float2uint_rz(fminf(sums[r], shape.white)));
  }
}

template <class Sample>
auto filter_for(const FilterShape& shape) {
  switch (shape.mask_width == shape.mask_height ? shape.mask_width : 0) {
    case 3: return filter<3, Sample>;
    case 5: return filter<5, Sample>;
    case 7: return filter<7, Sample>;
    case 9: return filter<9, Sample>;
    case 11: return filter<11, Sample>;
    default: return filter<0, Sample>;
  }
}

}  // namespace

bool filter_fits(const FilterShape& shape) {
  constexpr int most_blocks_in_y = 65535;
  return tile_bytes(shape) <= 48 * 1024 && shape.mask_width * shape.mask_height <= most_weights &&
         shape.height <= most_blocks_in_y * tile_rows;
}

cudaError_t set_weights(cudaStream_t stream, const float* weights, std::size_t count) {
  return cudaMemcpyToSymbolAsync(mask_weights, weights, count * sizeof(float), 0,
                                 cudaMemcpyHostToDevice, stream);
}

template <class Sample>
void launch_filter(cudaStream_t stream, Sample* to, const Sample* from, const FilterShape& shape) {
  const dim3 grid(blocks_for(shape.width * shape.channels, tile_columns),
                  blocks_for(shape.height, tile_rows));
  const dim3 block(tile_columns, block_size / tile_columns);
  const auto kernel = filter_for<Sample>(shape);
  kernel<<<grid, block, tile_bytes(shape), stream>>>(to, from, shape);
}

}  // namespace crosslane::peers::cuda
