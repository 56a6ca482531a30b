#pragma once

#include "core/compiler/emit/dialect.hpp"
#include "core/compiler/ir/function.hpp"

namespace crosslane::emit {

/// The source of a function from `passes::lower_for_threads`. It takes `parameters_of(function)`,
/// and its groups are launched with all their items along x.
std::string print_thread_kernel(const ir::Function& function, const ThreadDialect& dialect);

}  // namespace crosslane::emit
