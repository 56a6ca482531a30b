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

/// Gives each access one linear index.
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
ir::Function lower_atomics(const ir::Function& function, Instructions instructions);

/// Declares the tunables and size variants of the rewrites that an item kernel could get.
ir::Function declare_choices(ir::Function function, const Traits& traits);

/// Moves what follows a conditional return, or continue, into the condition's other arm.
ir::Function lower_guards(ir::Function function);

/// Turns a short branch that only assigns to integers into selects.
ir::Function flatten_branches(const ir::Function& function);

/// Makes a counted loop of one that steps a variable towards a bound, and derives other such
/// variables from the counter.
ir::Function count_loops(const ir::Function& function);

/// Writes out the turns of loops whose bounds are constants, in at most so many statements, and
/// reads tables at constant places.
ir::Function expand_loops(const ir::Function& function, int most_statements);
/// Before the borders are split off, and after, when the interior's turns are short.
inline constexpr int short_expansion = 200;
inline constexpr int long_expansion = 1000;

/// Settles all choices. The passes that follow only carry them out.
ir::Function choose_rewrites(ir::Function function, const Request& request, bool has_lanes);

/// Makes the body one branch: if the item's whole tile is in the launch and its interior, the body
/// without its border tests; else the body as it was.
ir::Function split_borders(ir::Function function);

/// Splits off the first turns of a loop along an item's own row, so that the rest starts aligned.
ir::Function align_walks(ir::Function function);

/// Turns an item kernel into a group kernel, whose threads may each run several items as one.
ir::Function group_items(ir::Function function);

/// Lets each group that `group_items` has made accumulate into its own copy of small arrays.
ir::Function privatize_atomics(ir::Function function, const Request& request);

/// Lets a group load together, into shared memory, what all its threads would load in a loop.
ir::Function stage_loads(ir::Function function);

/// Runs several turns of each innermost loop as one.
ir::Function unroll_turns(ir::Function function, bool divides_hopefully);

/// Gives equal indices one form, and loads each element that nobody writes once. For small buffers.
ir::Function reuse_loads(const ir::Function& function);

/// Computes in 32 bits what fits there, and moves constant terms of indices into the accesses.
ir::Function narrow_indices(const ir::Function& function, bool small_buffers);

/// Joins neighbouring, aligned loads and stores into wide ones.
ir::Function merge_accesses(const ir::Function& function);

/// Joins the accesses by which each lane goes through 16 bytes of its own.
ir::Function merge_in_lanes(const ir::Function& function, int lanes);

/// Loads a run of bytes whose alignment is not known as the aligned words that hold it.
ir::Function merge_byte_runs(const ir::Function& function);

/// Puts arithmetic, which runs in all lanes at once, in the place of `exp`, `sin` and their kin.
ir::Function expand_functions(const ir::Function& function);

/// Leaves only operations, and operand values, on which all the devices' languages agree.
ir::Function define_arithmetic(const ir::Function& function, Math math);

}  // namespace crosslane::passes
