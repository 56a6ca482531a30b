#pragma once

#include "core/compiler/ir/function.hpp"

namespace crosslane::passes {

/// An item kernel as `split_borders` and `expand_loops` would leave it in the interior of
/// `any_tile`.
struct Preview {
  Preview(const ir::Function& tidy, bool may_split);

  ir::Function interior;
  bool is_split = false;
  /// Whether items within the launch take the general way, and not only those beyond a guard.
  bool has_borders = false;
  bool saves_divisions = false;
};

}  // namespace crosslane::passes
