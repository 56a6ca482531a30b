#pragma once

#include "compare/peers/opencl/definitions.hpp"

namespace crosslane::peers::opencl {

/// T, WIDE, VLOAD, LANES, GROUP and ALIGNED. An item takes every GROUP-th vector, so a CPU, whose
/// groups have one item, reads straight through.
inline constexpr const char* products_source = R"(
T group_sum(T value, local T* sums) {
  const int me = get_local_id(0);
  sums[me] = value;
  for (int gap = GROUP / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < gap) sums[me] += sums[me + gap];
  }
  return sums[me];
}

#if ALIGNED
#define LOAD(i, array) ((global const WIDE*)(array))[i]
#else
#define LOAD(i, array) VLOAD(i, array)
#endif

T share_of_dot(global const T* restrict a, global const T* restrict b, int count) {
  union { WIDE all; T at[LANES]; } sums;
  WIDE running = 0;
#pragma unroll 4
  for (int i = get_local_id(0); i < count / LANES; i += GROUP) running += LOAD(i, a) * LOAD(i, b);
  sums.all = running;
  T sum = 0;
  for (int k = 0; k < LANES; ++k) sum += sums.at[k];
  for (int i = count / LANES * LANES + get_local_id(0); i < count; i += GROUP) sum += a[i] * b[i];
  return sum;
}
)";

/// Compiles `kernels` for rows that start `pitch` elements apart. Returns the group size.
template <class T>
std::size_t compile_products(OpenclPeer& peer, const DeviceInfo& device, std::size_t pitch,
                             const char* kernels) {
  const bool gpu = device.kind == DeviceKind::gpu;
  const int lanes = (gpu ? 16 : 64) / sizeof(T);
  const std::size_t group = gpu ? group_size : 1;
  peer.compile(real_definitions<T>(lanes) + define("GROUP", group) +
               define("ALIGNED", int{gpu && pitch % lanes == 0}) + products_source + kernels);
  return group;
}

}  // namespace crosslane::peers::opencl
