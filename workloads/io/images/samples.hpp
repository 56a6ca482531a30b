#pragma once

#include "workloads/io/arrays/array.hpp"

namespace crosslane::io {

/// The numbers of any file, for workloads to which a pixel is a number like another.
struct Samples {
  /// An image's are `float`, as stored, and have the shape {height, width} or {height, width, 3}.
  Array values;
  bool is_image = false;
  /// One for each pixel, from 0 to 1, or nothing.
  std::vector<float> alpha;
  /// Whether an image's samples were integers.
  bool has_levels = false;
};

/// Reads an HDR image, or what `read_image` or `read_array` does. Throws UsageError.
[[nodiscard]] Samples read_samples(const std::string& path, const ReadOptions& options,
                                   Warnings& warnings);

}  // namespace crosslane::io
