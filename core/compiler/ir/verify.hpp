#pragma once

#include "core/compiler/ir/function.hpp"

#include <crosslane/traits.hpp>

namespace crosslane::ir {

/// Checks scopes, operand counts and types, which no trace and no pass may get wrong.
/// Throws `InternalError`.
void verify_structure(const Function& function);

/// Checks the language's rules on barriers, subgroups and returns. Throws `KernelError`.
void verify_collectives(const Function& function, const Traits& traits);

/// Checks that the device has the room and the types that the function needs.
/// Throws `KernelError` or `UnavailableError`.
void verify_resources(const Function& function, const Traits& traits);

}  // namespace crosslane::ir
