#pragma once

#include "core/compiler/ir/loop_rules.hpp"

namespace crosslane::runtime {

/// An access that an item is certain to make where `reached` holds.
struct BoundsProbe {
  std::uint32_t memory = 0;
  /// It touches the scalar of `bytes` bytes with the number `index`.
  ir::Id index = 0;
  int bytes = 0;
  ir::Id reached = 0;
  bool writes = false;
  ir::Location where;
};

/// A counted loop that an item is certain to begin where `reached` holds.
struct LoopProbe {
  ir::LoopRules rules;
  std::array<ir::Id, 3> bounds;
  ir::Id reached = 0;
  ir::Location where;
};

struct BoundsProbes {
  /// Only `compute` statements, over integers that the launch and the item's position decide.
  ir::Function arithmetic;
  std::vector<BoundsProbe> probes;
  std::vector<LoopProbe> loops;
};

/// The accesses of a traced kernel whose places the host can work out: all that are unconditional,
/// and as many under conditions, or in the first and last turns of loops, as are cheap.
BoundsProbes find_bounds_probes(const ir::Function& traced, std::size_t buffer_count);

}  // namespace crosslane::runtime
