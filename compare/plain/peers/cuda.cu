// Compiled once for each math mode.

#include <array>

#include "compare/plain/loops/all.hpp"
#include "compare/plain/peers/call.hpp"

namespace crosslane::plain {
namespace {

template <class T>
struct Restricted {
  using Type = T;
};

template <class T>
struct Restricted<T*> {
  using Type = T* __restrict__;
};

template <auto Body, int Axes, class... Arguments>
__global__ void for_each_item(Items items, typename Restricted<Arguments>::Type... arguments) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if constexpr (Axes == 1) {
    if (x < items.width) Body(x, arguments...);
  } else {
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= items.width || y >= items.height) return;
    if constexpr (Axes == 2) {
      Body(x, y, arguments...);
    } else {
      Body(x, y, blockIdx.z, arguments...);
    }
  }
}

template <auto Body, class... Arguments>
void launch_with(const Call& call, Arguments... arguments) {
  const dim3 block = axes_of<Body> == 1 ? dim3(256) : dim3(32, 8);
  const dim3 grid((call.items.width + block.x - 1) / block.x,
                  (call.items.height + block.y - 1) / block.y, call.items.depth);
  for_each_item<Body, axes_of<Body>, Arguments...>
      <<<grid, block, 0, static_cast<cudaStream_t>(call.stream)>>>(call.items, arguments...);
}

template <auto Body>
void launch(const Call& call) {
  std::apply([&](auto... arguments) { launch_with<Body>(call, arguments...); },
             *static_cast<const ArgumentsOf<Body>*>(call.arguments));
}

template <auto... Bodies>
void launch_one_of(LoopList<Bodies...> /*list*/, const Call& call) {
  const std::array<void (*)(const Call&), sizeof...(Bodies)> launches{launch<Bodies>...};
  launches.at(call.loop)(call);
}

}  // namespace

template <bool FastMath, int VectorBytes>
void run_loop(const Call& call) {
  launch_one_of(loops::All(), call);
}

template void run_loop<CROSSLANE_FAST_MATH>(const Call& call);

}  // namespace crosslane::plain
