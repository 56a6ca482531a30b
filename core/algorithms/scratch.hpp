#pragma once

#include <crosslane/device.hpp>

namespace crosslane::detail {

/// Device memory that an algorithm keeps between calls.
class Scratch {
 public:
  explicit Scratch(std::size_t element_bytes) : memory_{.element_bytes = element_bytes} {}

  /// The first `count` elements. If it must grow, what it held is gone.
  RawView first(const Device& device, std::int64_t count) {
    if (!memory_.storage || memory_.size() < count) {
      memory_ = {.element_bytes = memory_.element_bytes};
      memory_ = builder::allocate(device, count, memory_.element_bytes);
    }
    return memory_.block({0, 0, 0}, count);
  }

 private:
  RawView memory_;
};

}  // namespace crosslane::detail
