#pragma once

#include <crosslane/device.hpp>

namespace crosslane::runtime {

/// A further base for a backend's device that measures kernels line by line. It is where
/// `Device::line_counts` gets its answer.
class LineProfile {
 public:
  virtual ~LineProfile() = default;

  [[nodiscard]] virtual std::vector<LineCounts> line_counts() const = 0;
};

}  // namespace crosslane::runtime
