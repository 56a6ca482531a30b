#pragma once

#include "core/compiler/trace/trace.hpp"

namespace crosslane::runtime {

/// Throws `KernelError` unless the arguments suit the kernel's parameters in number and type.
void require_suitable(const builder::Arguments& arguments, const trace::TracedKernel& kernel,
                      Location where);

}  // namespace crosslane::runtime
