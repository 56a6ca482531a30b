#pragma once

// What the passes decide about an item kernel. The decisions are the function's tunables.

#include "core/compiler/ir/function.hpp"

#include <crosslane/traits.hpp>

namespace crosslane::passes {

/// For a count, 0 leaves it to `choose_rewrites` and 1 turns the rewrite off. For the two switches,
/// 0 is off and 1 allows it.
enum class Choice : std::uint8_t {
  items_x,
  items_y,
  items_z,
  loop_turns,
  staged_turns,
  group_columns,
  tile_columns,
  lanes,
  split_borders,
  private_atomics,
  // These follow from the others, and are no user's to set.
  items_apart,
  group_threads,
  tile_threads,
  tile_turns,
  aligned_walks,
  many_registers,
  early_loads,
};

/// Every device has this much shared memory, and more would leave a GPU too few groups at a time.
inline constexpr int most_staged_bytes = 16 * 1024;

/// Whether a device runs neighbouring items in the lanes of its vectors, and not as threads.
constexpr bool items_are_lanes(const Traits& traits) {
  return traits.vector_bytes > 0 && !traits.item_fills_vector;
}

/// False for a group kernel, and for one so long that its arithmetic hides all else.
bool is_open_to_rewrites(const ir::Function& function);

std::string_view name_of(Choice choice);
bool is_declared(const ir::Signature& signature, Choice choice);
int chosen(const ir::Signature& signature, Choice choice);
/// A count of at least 1.
int chosen_count(const ir::Signature& signature, Choice choice);
void declare(ir::Signature& signature, Choice choice, std::vector<int> candidates);
void choose(ir::Signature& signature, Choice choice, int value);

/// What was done to a lowered function, for a person to read.
std::vector<std::string> describe_rewrites(const ir::Signature& lowered);

/// The global memories that the kernel only accumulates into, with one kind of atomic operation
/// whose results it ignores.
std::vector<std::uint32_t> tallied_memories(const ir::Function& function);

/// If a counted loop's turns may run in the lanes of a vector: the variables that they sum into.
std::optional<std::vector<std::uint32_t>> sums_of_independent_turns(const ir::Function& function,
                                                                    const ir::Statement& loop,
                                                                    Math math);

}  // namespace crosslane::passes
