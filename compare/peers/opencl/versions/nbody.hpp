#pragma once

#include "compare/peers/opencl/definitions.hpp"

namespace crosslane::peers::opencl {

/// T, T4, GROUP, PER_ITEM, SOFTENED and RSQRT.
inline constexpr const char* nbody_source = R"(
kernel void nbody(global T4* restrict accelerations, global const T4* restrict bodies,
                  T softening_squared, int count) {
  local T4 tile[GROUP];
  const int item = get_local_id(0);
  const int first = get_group_id(0) * GROUP * PER_ITEM + item;
  T4 me[PER_ITEM], total[PER_ITEM];
  for (int r = 0; r < PER_ITEM; ++r) {
    me[r] = bodies[min(first + r * GROUP, count - 1)];
    total[r] = 0;
  }
  for (int start = 0; start < count; start += GROUP) {
    T4 staged = bodies[min(start + item, count - 1)];
    if (start + item >= count) staged.w = 0;
    tile[item] = staged;
    barrier(CLK_LOCAL_MEM_FENCE);
    T4 part[PER_ITEM];
    for (int r = 0; r < PER_ITEM; ++r) part[r] = 0;
#pragma unroll 16
    for (int j = 0; j < GROUP; ++j) {
      const T4 other = tile[j];
#pragma unroll
      for (int r = 0; r < PER_ITEM; ++r) {
        const T x = other.x - me[r].x, y = other.y - me[r].y, z = other.z - me[r].z;
        const T squared = x * x + (y * y + (z * z + softening_squared));
        const T inverse = SOFTENED || squared > 0 ? RSQRT(squared) : 0;
        const T factor = other.w * inverse * (inverse * inverse);
        part[r].x += x * factor;
        part[r].y += y * factor;
        part[r].z += z * factor;
      }
    }
    for (int r = 0; r < PER_ITEM; ++r) total[r] += part[r];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int r = 0; r < PER_ITEM; ++r) {
    if (first + r * GROUP < count) accelerations[first + r * GROUP] = total[r];
  }
}
)";

template <class T>
void bind_sources(OpenclPeer& peer, const Bodies<T>& data, const Assignment& assignment) {
  const int count = narrow_count(data.bodies.size());
  // Two bodies an item halve the reads of the tile, but few bodies would then leave a GPU idle.
  const int per_item = count >= 1 << 17 ? 2 : 1;
  const bool approximate = assignment.math == Math::fast && std::is_same_v<T, float>;
  peer.compile(real_definitions<T>(4) + define("GROUP", group_size) + define("PER_ITEM", per_item) +
               define("SOFTENED", int{data.softening_squared > 0}) +
               define("RSQRT", approximate ? "native_rsqrt" : "rsqrt") + nbody_source);
  peer.step = peer.launcher("nbody", line_of((count + per_item - 1) / per_item, group_size),
                            peer.output(data.accelerations), peer.input(data.bodies),
                            data.softening_squared, count);
}

}  // namespace crosslane::peers::opencl
