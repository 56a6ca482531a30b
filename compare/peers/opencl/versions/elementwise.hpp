#pragma once

#include "compare/peers/opencl/definitions.hpp"

namespace crosslane::peers::opencl {

/// T, WIDE (the vector of 16 bytes), LANES and FORMULA(x, y), which may use c.
inline constexpr const char* elementwise_source = R"(
kernel void elementwise(global T* restrict out, global const T* restrict a,
                        global const T* restrict b, T c, ulong count) {
  const ulong i = get_global_id(0);
  if (i < count / LANES) {
    ((global WIDE*)out)[i] = FORMULA(((global const WIDE*)a)[i], ((global const WIDE*)b)[i]);
  }
}

kernel void last_elements(global T* out, global const T* a, global const T* b, T c, ulong count) {
  const ulong i = count - 1 - get_global_id(0);
  out[i] = FORMULA(a[i], b[i]);
}
)";

template <class T>
void bind_elementwise(OpenclPeer& peer, const Arrays<T>& data) {
  constexpr std::array formulas{"x", "c * x", "x + y", "x + c", "x + c * y"};
  constexpr int lanes = 16 / sizeof(T);
  peer.compile(real_definitions<T>(lanes) +
               define("FORMULA(x, y)", formulas.at(static_cast<std::size_t>(data.operation))) +
               elementwise_source);
  const cl_ulong count = data.a.size();
  void* a = peer.input(data.a);
  void* b = peer.input(data.b);
  void* out = peer.output(data.out);
  std::vector<std::function<void()>> launches;
  const auto add = [&](const char* name, Grid grid) {
    if (grid.items[0] == 0) return;
    launches.push_back(peer.launcher(name, grid, out, a, b, data.constant, count));
  };
  add("elementwise", line_of(count / lanes, group_size));
  add("last_elements", line_of(count % lanes, 1));
  peer.step = in_sequence(launches);
}

}  // namespace crosslane::peers::opencl
