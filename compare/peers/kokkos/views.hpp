#pragma once

// What all the Kokkos versions work with. They are compiled once for each math mode, in a namespace
// of that mode's name.

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

#include "compare/peers/data.hpp"

#ifdef __CUDA_ARCH__
#define CROSSLANE_GPU_PRAGMA(words) _Pragma(#words)
#else
#define CROSSLANE_GPU_PRAGMA(words)
#endif

namespace crosslane::peers::kokkos {

using Space = Kokkos::DefaultExecutionSpace;
template <class T>
using Array = Kokkos::View<T*, Space>;
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
using Teams = Kokkos::TeamPolicy<Space>;
using Team = Teams::member_type;
template <class Shape>
using Scratch = Kokkos::View<Shape, Kokkos::LayoutRight, Space::scratch_memory_space,
                             Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

inline constexpr bool on_gpu = !std::is_same_v<Space, Kokkos::DefaultHostExecutionSpace>;
inline constexpr int team_size = on_gpu ? 256 : 1;

/// A CPU's threads each add up so many terms that a sum in T would miss the error bound.
template <class T>
using Total = std::conditional_t<on_gpu, T, compare::Wider<T>>;

KOKKOS_INLINE_FUNCTION constexpr std::int64_t parts_of(std::int64_t count, std::int64_t each) {
  return (count + each - 1) / each;
}

}  // namespace crosslane::peers::kokkos
