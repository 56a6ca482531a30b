#pragma once

#include <cstdint>

namespace crosslane {

/// Along x lie the elements of a row, along y the rows, and along z the planes.
enum class Axis : std::uint8_t { x, y, z };

}  // namespace crosslane
