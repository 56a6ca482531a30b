#pragma once

#include "core/compiler/ir/polynomial.hpp"

#include <set>

namespace crosslane::passes {

/// Rows shorter than this hold too few tiles for one to lie between their ends.
inline constexpr int shortest_row = 128;

/// The tests by which an item kernel treats its borders, and how they come out in the interior.
/// That is a guess from their form; one that is wrong leaves the interior empty, and harms nothing.
struct BorderTests {
  explicit BorderTests(const ir::Function& function);

  /// Whether they only keep items below limits, as where a launch is rounded up.
  bool are_guards = false;

  /// By Id: the values that are computed from arguments alone.
  std::vector<bool> is_invariant;
  /// The loop of each counter.
  std::map<ir::Id, const ir::Statement*> loops;

  /// Comparisons.
  std::map<ir::Id, bool> truths;
  /// Of a `min`, a `max` or a `select`: the operand that it gives.
  std::map<ir::Id, ir::Id> stand_ins;
  /// The quotient behind a remainder that wraps a position around.
  std::map<ir::Id, int> laps;
  /// Quotients and remainders that take a flat position apart. A whole tile has one quotient.
  std::set<ir::Id> in_one_row;
  /// By their counters: the turns of loops whose bounds move with the item, but not apart.
  std::map<ir::Id, ir::Polynomial> trips;
};

}  // namespace crosslane::passes
