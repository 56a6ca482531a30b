#pragma once

#include <string>
#include <vector>

#include "workloads/images/data.hpp"
#include "workloads/io/reading.hpp"

namespace crosslane::workloads::convolve {

/// A filter's result is the weighted sum over `divisor`.
struct Mask {
  int width = 0;
  int height = 0;
  /// Row after row.
  std::vector<double> weights;
  /// Above zero.
  double divisor = 1;
  /// Nothing, or the weights along one side, where weight (i, j) is factors[i] * factors[j].
  std::vector<double> factors;

  /// The sum of the weights' magnitudes.
  [[nodiscard]] double magnitude() const;

  /// Whether samples up to `max_value` can be filtered exactly, in integers of 64 bits.
  [[nodiscard]] bool is_exact_for(int max_value) const;

  /// The most, in levels, by which a result computed in `float` can be off before it is rounded.
  [[nodiscard]] double float_error(int max_value) const;
};

inline constexpr int largest_mask_side = 4095;

/// From a file, or from text such as "1,2,1;2,4,2;1,2,1". Short decimal weights become whole
/// numbers over a power of ten, so that they are exact too. Throws `UsageError`.
[[nodiscard]] Mask read_mask(const std::string& text, const io::ReadOptions& reading,
                             io::Warnings& warnings);

/// The mask divided by its sum. Throws `UsageError` if that is zero.
[[nodiscard]] Mask normalized(Mask mask);

/// `Data`, with the mask as it was given rather than rounded to `float`.
template <class Sample>
struct Filter : Data<Sample> {
  Mask mask;
  /// Whether weights that cannot be exact must be computed with in `double`.
  bool wants_double = false;
};

}  // namespace crosslane::workloads::convolve
