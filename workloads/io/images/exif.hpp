#pragma once

#include <string_view>

#include "workloads/io/images/image.hpp"

namespace crosslane::io {

/// The orientation, from 1 to 8, in a JPEG's APP1 segment; 1 (upright) if it gives none.
[[nodiscard]] int exif_orientation(std::string_view segment);

/// An 8-bit image that was stored with `orientation`, as it is meant to be seen.
[[nodiscard]] Image turn_upright(Image stored, int orientation);

}  // namespace crosslane::io
