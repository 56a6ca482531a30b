#pragma once

#include <crosslane/error.hpp>

namespace crosslane::io {

/// An input that is refused because the host's memory cannot hold it.
class TooLargeError : public UsageError {
 public:
  using UsageError::UsageError;
};

}  // namespace crosslane::io
