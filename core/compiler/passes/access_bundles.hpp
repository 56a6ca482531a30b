#pragma once

#include "core/compiler/ir/function.hpp"

#include <functional>

namespace crosslane::passes {

/// Loads, or stores, of one region that lie in one block of memory. The loads may all
/// happen at the first of them, and the stores at the last.
struct Bundle {
  /// In the order of the region.
  std::vector<const ir::Statement*> accesses;
  /// The block, in elements from the accesses' common base.
  std::int64_t first = 0;
  std::int64_t length = 1;
};

/// The elements of the block that an access may share with others.
using BlockLength = std::function<std::int64_t(const ir::Statement&)>;

/// As many as are known to be aligned, up to 16 bytes.
std::int64_t aligned_block_length(const ir::Function& function, const ir::Statement& access);

/// The bundles of two or more accesses among the statements of `region` itself.
std::vector<Bundle> find_bundles(const ir::Function& function, const ir::Region& region,
                                 const BlockLength& block_length);

}  // namespace crosslane::passes
