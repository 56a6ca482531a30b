#pragma once

#include "core/compiler/ir/function.hpp"

#include <set>

namespace crosslane::ir {

/// How a value differs among the active lanes of a run of neighbouring items.
struct Shape {
  bool varying = false;
  /// Unless varying, lane k holds `base + k * stride`, wrapping around.
  std::int64_t stride = 0;
  /// The base is a multiple of 2 to this power.
  int base_zero_bits = 0;

  [[nodiscard]] bool uniform() const { return !varying && stride == 0; }
  bool operator==(const Shape&) const = default;
};

struct Variance {
  std::vector<Shape> values;
  std::vector<Shape> variables;
  /// Branches on which lanes disagree, and loops whose turns they do not all run alike.
  std::set<const Statement*> divergent;

  [[nodiscard]] bool diverges(const Statement& statement) const {
    return divergent.contains(&statement);
  }
};

/// Among runs of `lanes` items, a power of two, that start at multiples of it.
Variance analyse_lanes(const Function& function, int lanes);

/// Among all the items of a group: each shape is uniform or varying.
Variance analyse_group(const Function& function);

}  // namespace crosslane::ir
