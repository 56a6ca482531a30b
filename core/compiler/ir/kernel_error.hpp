#pragma once

#include <crosslane/detail/types.hpp>
#include <crosslane/error.hpp>

#include <string>
#include <string_view>

namespace crosslane::ir {

/// "file:line".
inline std::string to_string(Location where) {
  return std::string(where.file_name()) + ':' + std::to_string(where.line());
}

/// A mistake at a line of a kernel. The launch adds the names of the kernel and the device.
class KernelError : public UsageError {
 public:
  KernelError(Location where, std::string_view reason)
      : UsageError(to_string(where).append(": ").append(reason)) {}
};

}  // namespace crosslane::ir
