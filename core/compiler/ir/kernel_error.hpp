#pragma once

#include "core/compiler/ir/location.hpp"

#include <crosslane/error.hpp>

#include <string>
#include <string_view>

namespace crosslane::ir {

/// A mistake at a line of a kernel. The launch adds the names of the kernel and the device.
class KernelError : public UsageError {
 public:
  KernelError(Location where, std::string_view reason) : UsageError(explain(where, reason)) {}
};

}  // namespace crosslane::ir
