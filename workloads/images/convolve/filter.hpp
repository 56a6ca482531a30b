#pragma once

#include "workloads/images/convolve/data.hpp"
#include "workloads/images/convolve/mask.hpp"

namespace crosslane::workloads::convolve {

/// `Data`, with the mask as it was given rather than rounded to `float`.
template <class Sample>
struct Filter : Data<Sample> {
  Mask mask;
  /// Whether weights that cannot be exact must be computed with in `double`.
  bool wants_double = false;
};

}  // namespace crosslane::workloads::convolve
