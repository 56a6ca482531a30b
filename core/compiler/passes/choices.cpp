#include "core/compiler/passes/choices.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::passes {
namespace {

int unless_set(Choice choice) {
  return choice == Choice::split_borders || choice == Choice::private_atomics ? 1 : 0;
}

auto find_choice(auto& signature, Choice choice) {
  return std::ranges::find(signature.tunables, name_of(choice), &ir::PassTunable::name);
}

}  // namespace

bool is_open_to_rewrites(const ir::Function& function) {
  // A compiler's time grows with the square of a kernel's length.
  constexpr int most_statements = 2000;
  int statements = 0;
  ir::for_each_statement(function.body, [&](const ir::Statement&) { ++statements; });
  return !function.group && statements <= most_statements;
}

std::string_view name_of(Choice choice) {
  constexpr std::array names{"items_x",       "items_y",         "items_z",       "loop_turns",
                             "staged_turns",  "group_columns",   "tile_columns",  "item_lanes",
                             "split_borders", "private_atomics", "items_apart",   "group_threads",
                             "tile_threads",  "tile_turns",      "aligned_walks", "many_registers",
                             "early_loads"};
  return names[static_cast<std::size_t>(choice)];
}

bool is_declared(const ir::Signature& signature, Choice choice) {
  return find_choice(signature, choice) != signature.tunables.end();
}

int chosen(const ir::Signature& signature, Choice choice) {
  return is_declared(signature, choice) ? find_choice(signature, choice)->value : 0;
}

int chosen_count(const ir::Signature& signature, Choice choice) {
  return std::max(chosen(signature, choice), 1);
}

void declare(ir::Signature& signature, Choice choice, std::vector<int> candidates) {
  signature.tunables.push_back(
      {std::string(name_of(choice)), unless_set(choice), std::move(candidates)});
}

void choose(ir::Signature& signature, Choice choice, int value) {
  if (!is_declared(signature, choice)) {
    if (value == 0) return;
    declare(signature, choice, {});
  }
  ir::PassTunable& tunable = *find_choice(signature, choice);
  tunable.value = value;
  if (std::ranges::count(tunable.candidates, value) == 0) tunable.candidates.push_back(value);
}

std::vector<std::string> describe_rewrites(const ir::Signature& lowered) {
  std::vector<std::string> rewrites;
  // It is still as it was traced, as for an interpreter.
  if (chosen(lowered, Choice::items_x) == 0) return rewrites;
  const auto tell = [&](Choice choice, bool was_made, std::string_view what) {
    if (was_made)
      rewrites.push_back(fmt::format("{}={}: {}", name_of(choice), chosen(lowered, choice), what));
  };
  const auto value = [&](Choice choice) { return chosen(lowered, choice); };
  tell(Choice::split_borders, value(Choice::split_borders) == 1,
       "the interior has no border tests");
  tell(Choice::items_x, value(Choice::items_x) > 1, "items along x run as one");
  tell(Choice::items_y, value(Choice::items_y) > 1, "items along y run as one");
  tell(Choice::items_z, value(Choice::items_z) > 1, "items along z run as one");
  tell(Choice::loop_turns, value(Choice::loop_turns) > 1, "turns of inner loops run as one");
  tell(Choice::staged_turns, value(Choice::staged_turns) > 1,
       "what all items load passes through shared memory");
  tell(Choice::group_columns,
       value(Choice::group_columns) > 0 && value(Choice::group_columns) != 64,
       "threads in a group's row");
  tell(Choice::private_atomics, value(Choice::private_atomics) == 1,
       "each group accumulates into its own copy");
  tell(Choice::lanes, value(Choice::lanes) == 1, "one item at a time, and no lanes across items");
  return rewrites;
}

}  // namespace crosslane::passes
