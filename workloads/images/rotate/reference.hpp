#pragma once

#include "workloads/images/reference.hpp"

namespace crosslane::workloads::rotate {

template <class Sample>
std::array<int, 4> levels_at(const Data<Sample>& data, Point point) {
  if (!data.linear) point = {std::floor(point.x + 0.5), std::floor(point.y + 0.5)};
  const images::Layout& given = data.given;
  const auto left = static_cast<std::int64_t>(std::floor(point.x));
  const auto top = static_cast<std::int64_t>(std::floor(point.y));
  const int side = data.linear ? 2 : 1;
  const int alpha = given.channels - 1;
  std::array<double, 4> sums{};
  std::array<double, 4> sums_by_alpha{};
  for (std::int64_t y = top; y < top + side; ++y) {
    const std::int64_t row = images::source_pixel(y, given.height, data.border);
    for (std::int64_t x = left; x < left + side; ++x) {
      const std::int64_t column = images::source_pixel(x, given.width, data.border);
      if (row < 0 || column < 0) continue;
      const double weight = (1 - std::abs(point.x - x)) * (1 - std::abs(point.y - y));
      const Sample* const pixel = &data.image[(row * given.width + column) * given.channels];
      for (int c = 0; c < given.channels; ++c) sums[c] += weight * pixel[c];
      if (!data.weighs_by_alpha()) continue;
      for (int c = 0; c < alpha; ++c) sums_by_alpha[c] += weight * pixel[alpha] * pixel[c];
    }
  }
  if (data.weighs_by_alpha() && sums[alpha] > 0) {
    for (int c = 0; c < alpha; ++c) sums[c] = sums_by_alpha[c] / sums[alpha];
  }
  std::array<int, 4> levels{};
  for (int c = 0; c < given.channels; ++c) levels[c] = static_cast<int>(std::floor(sums[c] + 0.5));
  return levels;
}

/// Where, within `slack` of a coordinate, the image can have an extreme.
inline std::array<double, 3> turning_points(double coordinate, double slack) {
  const double low = coordinate - slack;
  const double high = coordinate + slack;
  return {low, std::clamp(std::round(coordinate), low, high), high};
}

/// Row `y` of the canvas, computed in `double`.
template <class Sample>
void rotate_row(const Data<Sample>& data, std::int64_t y, Sample* row) {
  for (std::int64_t x = 0; x < data.canvas.width; ++x) {
    const std::array<int, 4> levels = levels_at(data, data.source_of(x, y));
    for (int c = 0; c < data.canvas.channels; ++c) *row++ = levels[c];
  }
}

/// How many levels a sample of `data.rotated` lies outside those that the image takes within
/// `slack` pixels, along each axis, of the right point.
template <class Sample>
int error_within(const Data<Sample>& data, double slack, std::int64_t sample, std::int64_t y) {
  const int channels = data.canvas.channels;
  const Point right = data.source_of(sample / channels, y);
  int least = data.canvas.max_value;
  int most = 0;
  for (const double near_y : turning_points(right.y, slack)) {
    for (const double near_x : turning_points(right.x, slack)) {
      const int level = levels_at(data, {near_x, near_y})[sample % channels];
      least = std::min(least, level);
      most = std::max(most, level);
    }
  }
  const int got = data.rotated[y * data.canvas.row_samples() + sample];
  return std::max({least - got, got - most, 0});
}

}  // namespace crosslane::workloads::rotate
