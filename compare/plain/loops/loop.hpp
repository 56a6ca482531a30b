#pragma once

// A loop's body is a C++ function. Its leading `int` parameters are the item's position, x first.
// nvcc makes a kernel of it, OpenMP a parallel loop, and the host's compiler the reference. Each
// has options of its own, so the bodies are private to their translation unit.

#include <cmath>
#include <cstdint>
#include <tuple>

#ifdef __CUDACC__
#define PLAIN_BODY static __host__ __device__ __forceinline__
#else
#define PLAIN_BODY [[gnu::always_inline]] static inline
#endif

namespace crosslane::plain {

/// How many items a loop has along each axis.
struct Items {
  int width = 1, height = 1, depth = 1;
};

template <class Body>
struct Signature;

template <class... Parameters>
struct Signature<void (*)(Parameters...)> {
  static constexpr int axes = 0;
  /// Those after the position.
  using Arguments = std::tuple<Parameters...>;
};

template <class... Parameters>
struct Signature<void (*)(int, Parameters...)> : Signature<void (*)(Parameters...)> {
  static constexpr int axes = 1 + Signature<void (*)(Parameters...)>::axes;
};

template <auto Body>
inline constexpr int axes_of = Signature<decltype(Body)>::axes;

template <auto Body>
using ArgumentsOf = typename Signature<decltype(Body)>::Arguments;

/// The turns of the outermost loop.
template <auto Body>
constexpr int outer_turns(Items items) {
  return axes_of<Body> == 1 ? items.width : axes_of<Body> == 2 ? items.height : items.depth;
}

/// One of those turns, with the loops within it.
template <auto Body, class... Arguments>
[[gnu::always_inline]] inline void run_turn(int turn, [[maybe_unused]] Items items,
                                            Arguments... arguments) {
  if constexpr (axes_of<Body> == 1) {
    Body(turn, arguments...);
  } else if constexpr (axes_of<Body> == 2) {
    for (int x = 0; x < items.width; ++x) Body(x, turn, arguments...);
  } else {
    for (int y = 0; y < items.height; ++y) {
      for (int x = 0; x < items.width; ++x) Body(x, y, turn, arguments...);
    }
  }
}

template <class T>
PLAIN_BODY void add_atomically(T* sum, T term) {
#ifdef __CUDA_ARCH__
  atomicAdd(sum, term);
#else
#ifdef _OPENMP
#pragma omp atomic
#endif
  *sum += term;
#endif
}

PLAIN_BODY float inverse_root(float x) {
#ifdef __CUDA_ARCH__
  return rsqrtf(x);
#else
  return 1.0F / sqrtf(x);
#endif
}

}  // namespace crosslane::plain
