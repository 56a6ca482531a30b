#include "compare/peers/cuda/flush.hpp"

namespace crosslane::peers::cuda {
namespace {

// The store never happens; it keeps the load from being optimised away.
__global__ void sweep(ulonglong2* zeros) {
  ulonglong2& words = zeros[std::size_t{blockIdx.x} * blockDim.x + threadIdx.x];
  const ulonglong2 seen = words;
  if ((seen.x | seen.y) != 0) words.x = 0;
}

}  // namespace

void launch_flush(cudaStream_t stream, void* zeros, std::size_t bytes) {
  constexpr int block = 256;
  sweep<<<bytes / sizeof(ulonglong2) / block, block, 0, stream>>>(static_cast<ulonglong2*>(zeros));
}

}  // namespace crosslane::peers::cuda
