// The CUDA program that docs/guides/port.md starts from.

#include "original.hpp"

namespace original {
namespace {

__global__ void heat(float* next, const float* cells, int width, int height, float rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int i = y * width + x;
  float own = cells[i];
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    float around = cells[i - 1] + cells[i + 1] + cells[i - width] + cells[i + width];
    own += rate * (around - 4 * own);
  }
  next[i] = own;
}

__device__ float sum_lanes(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void dot(float* total, const float* a, const float* b, int n) {
  __shared__ float partial[8];
  float sum = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) sum += a[i] * b[i];
  sum = sum_lanes(sum);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = sum_lanes(threadIdx.x < 8 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(total, sum);
  }
}

}  // namespace

void launch_heat(void* queue, float* next, const float* cells, int width, int height, float rate) {
  const auto stream = static_cast<cudaStream_t>(queue);
  const dim3 blocks((width + 31) / 32, (height + 7) / 8);
  heat<<<blocks, dim3(32, 8), 0, stream>>>(next, cells, width, height, rate);
}

void launch_dot(void* queue, float* total, const float* a, const float* b, int n) {
  dot<<<min(n / 256 + 1, 1024), 256, 0, static_cast<cudaStream_t>(queue)>>>(total, a, b, n);
}

}  // namespace original
