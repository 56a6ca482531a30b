// Whether two views share a byte. Blocks of one buffer may interleave without touching.

#include "core/runtime/state.hpp"

#include <algorithm>

namespace crosslane::detail {
namespace {

/// A view in bytes.
struct ByteBox {
  explicit ByteBox(const RawView& view)
      : element(static_cast<std::int64_t>(view.element_bytes)),
        start(static_cast<std::int64_t>(view.storage->place.address) + view.offset * element),
        width(view.extents[0] * element),
        rows(view.extents[1]),
        planes(view.extents[2]),
        row_pitch(std::max(view.pitches[0] * element, width)),
        plane_pitch(std::max(view.pitches[1] * element, row_pitch * rows)) {}

  /// Whether it has one of the `count` bytes from `first` on.
  [[nodiscard]] bool meets_run(std::int64_t first, std::int64_t count) const {
    const std::int64_t from = std::max<std::int64_t>(first - start, 0);
    std::int64_t plane = from / plane_pitch;
    const std::int64_t in_plane = from % plane_pitch;
    // The first row that ends after `from`.
    std::int64_t row = in_plane / row_pitch + (in_plane % row_pitch >= width ? 1 : 0);
    if (row >= rows) std::tie(plane, row) = std::pair(plane + 1, 0);
    return plane < planes && start + plane * plane_pitch + row * row_pitch < first + count;
  }

  std::int64_t element, start, width, rows, planes, row_pitch, plane_pitch;
};

/// For equal pitches and `first.start <= second.start`. Only the row and the plane in which the
/// second starts, and the next of each, can hold the difference of two of their positions.
bool meet_in_one_grid(const ByteBox& first, const ByteBox& second) {
  const auto within = [](std::int64_t shift, std::int64_t of_first, std::int64_t of_second) {
    return shift < of_first && shift > -of_second;
  };
  const std::int64_t distance = second.start - first.start;
  const bool is_flat = first.planes == 1 && second.planes == 1;
  const std::int64_t plane = is_flat ? 0 : distance / first.plane_pitch;
  for (std::int64_t z = plane; z <= plane + 1; ++z) {
    const std::int64_t rest = distance - z * first.plane_pitch;
    const std::int64_t row = rest / first.row_pitch;
    for (std::int64_t y = row - 1; y <= row + 1; ++y) {
      if (within(z, first.planes, second.planes) && within(y, first.rows, second.rows) &&
          within(rest - y * first.row_pitch, first.width, second.width))
        return true;
    }
    if (is_flat) break;
  }
  return false;
}

bool meet_row_by_row(const ByteBox& walked, const ByteBox& other) {
  for (std::int64_t z = 0; z < walked.planes; ++z) {
    for (std::int64_t y = 0; y < walked.rows; ++y) {
      if (other.meets_run(walked.start + z * walked.plane_pitch + y * walked.row_pitch,
                          walked.width))
        return true;
    }
  }
  return false;
}

}  // namespace

bool overlap(const RawView& a, const RawView& b) {
  if (a.size() == 0 || b.size() == 0 || !a.storage || !b.storage) return false;
  if (a.storage->place.object != b.storage->place.object) return false;
  ByteBox first(a);
  ByteBox second(b);
  const bool in_order = first.start <= second.start;
  if (!in_order) std::swap(first, second);
  if (second.start - first.start >= span_bytes(in_order ? a : b)) return false;
  if (first.row_pitch == second.row_pitch &&
      (first.plane_pitch == second.plane_pitch || std::max(first.planes, second.planes) == 1))
    return meet_in_one_grid(first, second);
  if (first.rows * first.planes > second.rows * second.planes) std::swap(first, second);
  return meet_row_by_row(first, second);
}

}  // namespace crosslane::detail
