#pragma once

#include <algorithm>
#include <vector>

#include "compare/peers/data.hpp"

namespace crosslane::peers::openmp {
namespace {

/// The position that stands in for `at`, or -1 for a zero.
std::int64_t resolve_border(std::int64_t at, std::int64_t size, Border border) {
  if (at >= 0 && at < size) return at;
  if (border == Border::zero) return -1;
  if (border == Border::clamp || size == 1) return at < 0 ? 0 : size - 1;
  const std::int64_t period = border == Border::wrap ? size : 2 * size - 2;
  const std::int64_t phase = (at % period + period) % period;
  return phase < size ? phase : period - phase;
}

/// One thread's window onto the image: the rows under the mask, as floats and with their borders.
template <class Sample>
class Window {
 public:
  explicit Window(const Filter<Sample>& filter)
      : filter_(filter),
        samples_(filter.width * filter.channels),
        pitch_(samples_ + (filter.mask_width - 1) * filter.channels),
        rows_(pitch_ * filter.mask_height),
        sums_(samples_) {}

  /// Rows are converted once where `y` goes up by one from call to call.
  void filter_row(const Sample* from, Sample* to, std::int64_t y) {
    for (std::int64_t row = y == next_ ? y + filter_.mask_height - 1 : y;
         row < y + filter_.mask_height; ++row) {
      load(from, row);
    }
    next_ = y + 1;
    accumulate(y);
    const auto white = static_cast<float>(filter_.max_value);
    const float* sums = sums_.data();
    Sample* out = to + y * samples_;
    const std::int64_t count = samples_;
#pragma omp simd
    for (std::int64_t k = 0; k < count; ++k) {
      out[k] = static_cast<Sample>(static_cast<int>(std::min(std::max(sums[k], 0.0F), white)));
    }
    if (filter_.channels % 2 == 1) return;
    for (std::int64_t k = filter_.channels - 1; k < count; k += filter_.channels) {
      out[k] = from[y * count + k];
    }
  }

 private:
  float* slot(std::int64_t row) { return &rows_[row % filter_.mask_height * pitch_]; }

  void load(const Sample* from, std::int64_t row) {
    float* line = slot(row);
    const std::int64_t y =
        resolve_border(row - filter_.mask_height / 2, filter_.height, filter_.border);
    if (y < 0) return std::fill(line, line + pitch_, 0.0F);
    const int channels = filter_.channels;
    const int before = filter_.mask_width / 2;
    const Sample* source = from + y * samples_;
    std::copy_n(source, samples_, line + before * channels);
    for (int k = 0; k < filter_.mask_width - 1; ++k) {
      const std::int64_t place = k < before ? k : k + filter_.width;
      const std::int64_t x = resolve_border(place - before, filter_.width, filter_.border);
      for (int c = 0; c < channels; ++c) {
        line[place * channels + c] = x < 0 ? 0 : source[x * channels + c];
      }
    }
  }

  void accumulate(std::int64_t y) {
    std::ranges::fill(sums_, 0.5F);
    float* sums = sums_.data();
    for (int j = 0; j < filter_.mask_height; ++j) {
      for (int i = 0; i < filter_.mask_width; ++i) {
        const float weight = filter_.weights[j * filter_.mask_width + i];
        const float* line = slot(y + j) + i * filter_.channels;
#pragma omp simd
        for (std::int64_t k = 0; k < samples_; ++k) sums[k] += weight * line[k];
      }
    }
  }

  const Filter<Sample>& filter_;
  std::int64_t samples_, pitch_;
  std::int64_t next_ = -1;
  std::vector<float> rows_, sums_;
};

template <class Sample>
void filter_pass(const Filter<Sample>& filter, const Sample* from, Sample* to, int threads) {
#pragma omp parallel num_threads(threads)
  {
    Window<Sample> window(filter);
#pragma omp for schedule(static)
    for (std::int64_t y = 0; y < filter.height; ++y) window.filter_row(from, to, y);
  }
}

}  // namespace
}  // namespace crosslane::peers::openmp
