#pragma once

// Each pass has a file of its name; pipeline.cpp puts them in order.

#include "core/compiler/ir/function.hpp"
#include "core/compiler/passes/pipeline.hpp"

namespace crosslane::passes {

/// Leaves only jumps that mean the innermost loop.
ir::Function lower_exits(ir::Function function);

/// Turns an access that picks its memory into a branch for each memory.
ir::Function lower_choices(ir::Function function);

/// In a group kernel, works out an item's position from its group and its place there. A kernel may
/// ask for it before it says that it has groups.
ir::Function resolve_items(ir::Function function);

/// Leaves only floating-point operations that IEEE 754 defines to the last bit, and lets no NaN's
/// bits show. It runs right after tracing, so that every backend gets its result.
ir::Function make_exact(const ir::Function& function);

/// Holds 16-bit floats as u16. Their conversions become arithmetic or, on a device that
/// `converts_half`, `pack_half` and `unpack_half`.
ir::Function lower_halves(ir::Function function, bool converts_half);

/// Gives each access one linear index, and leaves no axes.
ir::Function linearize_accesses(ir::Function function);

/// Lets a shared array take the place of one whose accesses a barrier has ended. Arrays of
/// different types share only if the kernel would otherwise need more than `most_bytes`.
ir::Function reuse_shared_arrays(ir::Function function, std::int64_t most_bytes);

/// Builds the launch's promises into the facts of the arguments.
ir::Function assume_variant(const ir::Function& function, const Variant& variant);

/// Replaces each read of a variable whose value is known there by that value.
ir::Function forward_variables(const ir::Function& function);

/// Drops what has no effect, and what follows a jump.
ir::Function remove_dead_code(ir::Function function);

/// Does shuffles and ballots through shared memory and barriers.
ir::Function emulate_subgroups(const ir::Function& function, int width);

/// Leaves only relaxed atomics on integers, between fences; and float addition if it is native.
ir::Function lower_atomics(const ir::Function& function, bool native_float_add);

/// How many consecutive items a thread should take for its accesses to grow to 16 bytes.
int widening_factor(const ir::Function& function);

/// Turns an item kernel into a group kernel, whose threads may take `widening_factor` items each.
ir::Function group_items(ir::Function function, const Request& request, bool may_widen);

/// Computes in 32 bits what fits there, and moves constant terms of indices into the accesses.
ir::Function narrow_indices(const ir::Function& function, bool small_buffers);

/// Joins neighbouring, aligned loads and stores into wide ones.
ir::Function merge_accesses(const ir::Function& function);

/// Loads a run of bytes whose alignment is not known as the aligned words that hold it.
ir::Function merge_byte_runs(const ir::Function& function);

/// Puts arithmetic, which runs in all lanes at once, in the place of `exp`, `sin` and their kin.
ir::Function expand_functions(const ir::Function& function);

/// Leaves only operations, and operand values, on which all the devices' languages agree.
ir::Function define_arithmetic(const ir::Function& function, Math math);

}  // namespace crosslane::passes
