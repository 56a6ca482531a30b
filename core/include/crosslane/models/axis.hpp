#pragma once

// What streams and arrays say about shapes. A shape itself is an `Extent`.

#include <crosslane/axis.hpp>
#include <crosslane/buffer.hpp>

namespace crosslane {

/// A position, or a distance, in up to three dimensions.
struct Offset {
  template <Integer X, Integer Y = int, Integer Z = int>
  constexpr Offset(X along_x, Y along_y = 0, Z along_z = 0)
      : x(static_cast<std::int64_t>(along_x)),
        y(static_cast<std::int64_t>(along_y)),
        z(static_cast<std::int64_t>(along_z)) {}

  std::int64_t x, y, z;
};

}  // namespace crosslane
