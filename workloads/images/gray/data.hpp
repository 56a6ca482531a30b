#pragma once

#include <span>

#include "workloads/images/layout.hpp"

namespace crosslane::workloads::gray {

/// One step as peers see it: the layout is that of `image`, and `gray` has one channel and the
/// same alpha, if any. Sample is `std::uint8_t` or `std::uint16_t`.
template <class Sample>
struct Data : images::Layout {
  std::span<const Sample> image;
  std::span<Sample> gray;
};

}  // namespace crosslane::workloads::gray
