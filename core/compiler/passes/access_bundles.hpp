#pragma once

#include "core/compiler/ir/function.hpp"

namespace crosslane::passes {

/// Loads, or stores, of one region that lie in one aligned block of memory. The loads may all
/// happen at the first of them, and the stores at the last.
struct Bundle {
  /// In the order of the region.
  std::vector<const ir::Statement*> accesses;
  /// The block, in elements from the accesses' common base.
  std::int64_t first = 0;
  std::int64_t length = 1;
};

/// The bundles of two or more accesses among the statements of `region` itself. Those of 16 bits
/// in a buffer that is read and written count only `with_updated_shorts`.
std::vector<Bundle> find_bundles(const ir::Function& function, const ir::Region& region,
                                 bool with_updated_shorts);

}  // namespace crosslane::passes
