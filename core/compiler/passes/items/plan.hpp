#pragma once

// The heuristics: which rewrites suit a kernel's shape on each kind of device.

#include "core/compiler/passes/items/survey.hpp"
#include "core/compiler/passes/pipeline.hpp"

#include <algorithm>

namespace crosslane::passes {

/// Staging pays only from so many items in a row on, and so many turns.
inline constexpr int least_staged_items = 4096;
inline constexpr int least_staged_turns = 1024;

struct Plan {
  std::array<int, 3> items{1, 1, 1};
  bool are_apart = false;
  bool aligns_walks = false;
  int turns = 1;
  int staged_turns = 1;
  /// The threads across a group and across a tile; 0 for the usual.
  int columns = 0;
  int tile_columns = 0;

  [[nodiscard]] int count() const { return items[0] * items[1] * items[2]; }

  /// Takes from y first, since x also widens accesses.
  void shrink_to(int most) {
    while (count() > std::max(most, 1)) items[items[1] > 1 && 2 * items[1] > items[0] ? 1 : 0] /= 2;
  }
};

/// The argument that best tells how many turns the loops that matter make.
std::optional<std::uint32_t> slot_of_turns(const Survey& survey);

Plan plan_for_threads(const Survey& survey, const Request& request, bool has_borders);
Plan plan_for_lanes(const Survey& survey, const Request& request);

/// Whether a CPU does better with one item at a time, whose loops its compiler may vectorise.
bool wants_no_lanes(const Survey& survey, const Request& request, bool privatizes);

}  // namespace crosslane::passes
