#pragma once

#include "compare/peers/opencl/versions/products.hpp"

namespace crosslane::peers::opencl {

inline constexpr const char* dot_source = R"(
kernel void dot_parts(global T* partials, global const T* a, global const T* b, ulong count,
                      ulong part) {
  local T sums[GROUP];
  const ulong first = get_group_id(0) * part;
  const T sum = group_sum(share_of_dot(a + first, b + first, min(part, count - first)), sums);
  if (get_local_id(0) == 0) partials[get_group_id(0)] = sum;
}

kernel void sum_parts(global T* out, global const T* partials, int count) {
  local T sums[GROUP];
  T sum = 0;
  for (int i = get_local_id(0); i < count; i += GROUP) sum += partials[i];
  sum = group_sum(sum, sums);
  if (get_local_id(0) == 0) *out = sum;
}
)";

template <class T>
void bind_dot(OpenclPeer& peer, const Arrays<T>& data, const DeviceInfo& device) {
  constexpr cl_ulong part = 32768;
  const std::size_t group = compile_products<T>(peer, device, part, dot_source);
  const cl_ulong count = data.a.size();
  const int parts = narrow_count((count + part - 1) / part);
  void* partials = peer.scratch(parts * sizeof(T));
  peer.step = in_sequence(
      {peer.launcher("dot_parts", line_of(parts * group, group), partials, peer.input(data.a),
                     peer.input(data.b), count, part),
       peer.launcher("sum_parts", line_of(group, group), peer.output(data.out), partials, parts)});
}

}  // namespace crosslane::peers::opencl
