#pragma once

// The passes that follow `passes::lower_for_threads` and leave only what GLSL can say. Each has a
// file of its name; pipeline.cpp puts them in order.

#include "backends/vulkan/glsl/features.hpp"
#include "core/compiler/passes/pipeline.hpp"

namespace crosslane::vulkan {

passes::Pipeline for_glsl(Driver driver, const Fmas& fmas, Math math);

/// Follows the hints of loops with constant bounds, which drivers need not do.
ir::Function unroll_loops(const ir::Function& function);

/// Forbids the driver to unroll a counted loop that has a second exit: Mesa miscounts its turns.
/// The dialect does the same for loops without a counter.
ir::Function spare_loops(ir::Function function);

/// Fuses products with sums. A driver that may do so may also rearrange them, so it is forbidden.
/// An `fma` that flushes denormals serves for this under fast math only.
ir::Function fuse_products(const ir::Function& function, const Fmas& fmas, Math math);

/// Replaces the functions that GLSL lacks, or defines too loosely, by routines.
ir::Function legalize_arithmetic(const ir::Function& function, Driver driver, const Fmas& fmas,
                                 Math math);

/// Gives each shared and private array one scalar type of 32 or 64 bits, since GLSL cannot cast
/// pointers.
ir::Function legalize_arrays(const ir::Function& function);

/// Mesa's CPU device grants a subgroup this many turns of all its loops together, and from then on
/// leaves each loop after one turn, in silence.
inline constexpr int llvmpipe_turns = 65535;

/// The buffer that `watch_loops` adds, in place of a number among the launch's buffers.
inline constexpr std::uint32_t watch_argument = UINT32_MAX;
struct Watch {
  /// The length of a loop that shows whether loops still work. No compiler knows it.
  std::uint32_t trial_turns = 2;
  std::uint32_t was_cut_short = 0;
};

/// Makes an item whose loop was cut short set `Watch::was_cut_short`, and end.
ir::Function watch_loops(const ir::Function& function);

/// Refuses a kernel that nests more deeply than Mesa's CPU device follows. That would run both
/// sides of the inner branches.
void limit_nesting(const ir::Function& function);

}  // namespace crosslane::vulkan
