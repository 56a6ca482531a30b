#pragma once

#include <cstdint>

#include "workloads/convolve/data.hpp"
#include "workloads/convolve/mask.hpp"

namespace crosslane::workloads::convolve {

/// `Data`, with the mask as it was given rather than rounded to `float`.
template <class Sample>
struct Filter : Data<Sample> {
  Mask mask;
  /// Whether weights that cannot be exact must be computed with in `double`.
  bool wants_double = false;

  [[nodiscard]] std::int64_t row_samples() const { return this->width * this->channels; }
};

}  // namespace crosslane::workloads::convolve
