#pragma once

#include "core/compiler/ir/function.hpp"

namespace crosslane::passes {

/// Loads from read-only memory that share a base and cover consecutive bytes. Where one of them
/// happens all do, so the first may read for the others.
struct ByteRun {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::vector<const ir::Statement*> loads;
};

/// The runs of at least `shortest` bytes among the region's own statements.
std::vector<ByteRun> find_byte_runs(const ir::Function& function, const ir::Region& region,
                                    std::int64_t shortest);

}  // namespace crosslane::passes
