#pragma once

#include <crosslane/compare/plot.hpp>

namespace crosslane::tool {

/// Where the outer edges of a map's cells lie in a picture.
struct MapPlace {
  double left, right, bottom, top;
};

/// The cells as SVG, and above them the key to their colours, which ends at `key_right`.
[[nodiscard]] std::string heat_map_markup(const compare::HeatMap& map, const MapPlace& place,
                                          double key_right);

}  // namespace crosslane::tool
