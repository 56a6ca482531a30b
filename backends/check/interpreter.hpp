#pragma once

#include "core/runtime/backend.hpp"

namespace crosslane::check {

/// Runs a dispatch on the calling thread, with the items of a group in lockstep.
/// Throws `ir::KernelError` for an access out of bounds.
void interpret(const ir::Function& function, const backend::Dispatch& dispatch, int subgroup_width);

}  // namespace crosslane::check
