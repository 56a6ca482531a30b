#pragma once

#include "workloads/images/rotate/data.hpp"

namespace crosslane::workloads::rotate {

/// Row `y` of the canvas, computed in `double`.
template <class Sample>
void rotate_row(const Data<Sample>& data, std::int64_t y, Sample* row);

/// How many levels a sample of `data.rotated` lies outside those that the image takes within
/// `slack` pixels, along each axis, of the right point.
template <class Sample>
[[nodiscard]] int error_within(const Data<Sample>& data, std::int64_t sample, std::int64_t y,
                               double slack);

}  // namespace crosslane::workloads::rotate
