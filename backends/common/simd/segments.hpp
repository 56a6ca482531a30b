#pragma once

#include "core/compiler/ir/function.hpp"

#include <set>
#include <span>

namespace crosslane::simd {

/// A value or a variable.
struct Name {
  bool is_variable = false;
  std::uint32_t id = 0;
  auto operator<=>(const Name&) const = default;
};

/// A part of a group kernel. Barriers cut the kernel into segments, each of which runs for all the
/// group's vectors before the next begins. Control flow around barriers runs once for the group.
struct Step {
  /// The statements of a segment, and what it takes from other steps and leaves for them.
  std::span<const ir::Statement> segment;
  std::set<Name> restored;
  std::set<Name> saved;

  /// Or a branch, loop or jump of the whole group, with the steps of its regions.
  const ir::Statement* control = nullptr;
  std::vector<std::vector<Step>> regions;
};

struct Schedule {
  std::vector<Step> steps;
  /// What lives from one step to another, and so is kept for each vector of the group.
  std::set<Name> kept;
};

Schedule split_at_barriers(const ir::Function& function);

}  // namespace crosslane::simd
