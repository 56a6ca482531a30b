#pragma once

#include "core/compiler/passes/pipeline.hpp"

namespace crosslane::simd {

/// A launch is cut into units: groups or, in an item kernel, vectors of items along x. The
/// generated `xl_run` does the units from `first` up to `last`, counted with x fastest.
using RunFunction = void(void* const* buffers, const std::uint64_t* scalars,
                         const std::int64_t* units, std::int64_t first, std::int64_t last,
                         void* scratch);

/// What the generated `xl_layout` fills in.
struct Layout {
  /// Of each thread, aligned to 64 bytes.
  std::int64_t scratch_bytes = 0;
  /// How many of a dispatch's count along x make a unit.
  std::int64_t unit_width = 1;
};

/// C++ source for a function from `passes::lower_for_lanes`. It holds no threads.
std::string print_kernel(const ir::Function& function, const passes::Request& request);

}  // namespace crosslane::simd
