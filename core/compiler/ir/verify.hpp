#pragma once

#include "core/compiler/ir/function.hpp"

#include <crosslane/traits.hpp>

namespace crosslane::ir {

/// A wrong scope, count of operands or type, which no front end and no pass may leave.
struct Flaw {
  /// Null if it lies in the signature.
  const Statement* statement = nullptr;
  std::string cause;
};

std::optional<Flaw> find_flaw(const Function& function);
/// In the counts and types of one statement of a function that is still being built.
std::optional<Flaw> find_flaw(const Function& function, const Statement& statement);

/// Throws `InternalError` if there is a flaw.
void verify_structure(const Function& function);

/// Refuses what the IR can say but no backend can run, so that no later pass meets it.
/// Throws `UnavailableError`.
void verify_support(const Function& function);

/// Checks the language's rules on barriers, subgroups and returns. Throws `KernelError`.
void verify_collectives(const Function& function, const Traits& traits);

/// Checks that the device has the room and the types that the function needs.
/// Throws `KernelError` or `UnavailableError`.
void verify_resources(const Function& function, const Traits& traits);

}  // namespace crosslane::ir
