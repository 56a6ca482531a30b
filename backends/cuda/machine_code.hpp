#pragma once

#include <string_view>

namespace crosslane::cuda {

/// Whether a cubin has the sign of ptxas's fault with selects: an instruction that moves an item's
/// value to a register which the warp shares (R2UR), under a predicate that each item has its own
/// of.
bool selects_into_shared_register(std::string_view cubin);

}  // namespace crosslane::cuda
