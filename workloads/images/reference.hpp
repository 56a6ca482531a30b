#pragma once

// What the references share: borders and alpha in plain C++, and a check row by row.

#include "workloads/images/picture.hpp"

namespace crosslane::workloads::images {

/// Where the border finds the pixel for `position`; -1 where it is zero.
inline std::int64_t source_pixel(std::int64_t position, std::int64_t size, Border border) {
  if (position >= 0 && position < size) return position;
  if (border == Border::zero) return -1;
  if (border == Border::clamp || size == 1) return position < 0 ? 0 : size - 1;
  const std::int64_t period = border == Border::wrap ? size : 2 * (size - 1);
  const std::int64_t phase = (position % period + period) % period;
  return phase < size ? phase : period - phase;
}

/// The row with the border that a mask needs on either side.
template <class Sample>
void extend_row(const Layout& layout, const Sample* row, int mask_width, Border border,
                std::vector<Sample>& extended) {
  const int before = mask_width / 2;
  const int channels = layout.channels;
  extended.assign(layout.row_samples() + (mask_width - 1) * channels, 0);
  std::copy_n(row, layout.row_samples(), &extended[before * channels]);
  for (int k = 0; k < mask_width - 1; ++k) {
    const std::int64_t place = k < before ? k : k + layout.width;
    const std::int64_t x = source_pixel(place - before, layout.width, border);
    if (x >= 0) std::copy_n(row + x * channels, channels, &extended[place * channels]);
  }
}

/// Gives one row the alpha of another.
template <class Sample>
void copy_alpha(const Layout& layout, const Sample* from, Sample* to) {
  for (std::int64_t k = layout.channels - 1; k < layout.row_samples(); k += layout.channels) {
    to[k] = from[k];
  }
}

/// What a check lets pass.
struct Leniency {
  int levels = 0;
  /// If set, the error of a sample in row `y` that differs from the reference's.
  std::function<int(std::int64_t sample, std::int64_t y)> error_of{};
};

/// Gives the setup its reference and its check, from `right_row(y, row)`.
template <class Sample, class RightRow>
void reference_by_rows(Setup& setup, const Picture<Sample>& made, RightRow right_row,
                       const Leniency& own = {}, const Leniency& of_libraries = {}) {
  setup.reference([=](Progress& progress) {
    progress.each(made.height, 16 * made.row_samples(),
                  [&](std::int64_t y) { right_row(y, made.row(y)); });
  });
  setup.check([=, random = Random(setup.seed(), 2)](Rounding rounding) {
    const Leniency& lenient = rounding == Rounding::defined ? own : of_libraries;
    // A library's rounding makes nearly every sample differ, and each of those takes longer.
    const std::int64_t affordable_pixels = rounding == Rounding::defined ? 1 << 25 : 1 << 21;
    const auto rows = random.sample(made.height, 2 + affordable_pixels / made.width);
    Verdict verdict = worst_error(rows.size(), 8, lenient.levels, [&](std::size_t k) {
      std::vector<Sample> right(made.row_samples());
      right_row(rows[k], right.data());
      const Sample* const got = made.row(rows[k]);
      int worst = 0;
      for (std::size_t i = 0; i < right.size(); ++i) {
        const int difference = std::abs(got[i] - right[i]);
        if (difference <= worst) continue;
        worst = lenient.error_of ? std::max(worst, lenient.error_of(i, rows[k])) : difference;
      }
      return worst;
    });
    verdict.sampled = std::ssize(rows) < made.height;
    return verdict;
  });
}

}  // namespace crosslane::workloads::images
