#pragma once

// The data of gray and rotate, and what the libraries make of them.

#include "compare/peers/data.hpp"

namespace crosslane::peers {

template <class Sample>
using Gray = workloads::gray::Data<Sample>;
template <class Sample>
using Rotation = workloads::rotate::Data<Sample>;

template <class Use>
void visit_image_data(const std::any& data, Use use) {
  visit_data<Filter<std::uint8_t>, Filter<std::uint16_t>, Gray<std::uint8_t>, Gray<std::uint16_t>,
             Rotation<std::uint8_t>, Rotation<std::uint16_t>>(data, use);
}

inline constexpr Caveat rounded_weights{"weights are rounded, so a result may be off by a level",
                                        compare::Rounding::either_way};

inline void require_rgb(const workloads::images::Layout& layout) {
  require(layout.channels == 3, "the library's conversion is for RGB without alpha");
}

}  // namespace crosslane::peers
