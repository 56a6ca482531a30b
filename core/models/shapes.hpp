#pragma once

// Views of any rank. Streams and arrays keep theirs with three extents and two pitches.

#include <crosslane/models/axis.hpp>
#include <crosslane/models/detail/stream_calls.hpp>

#include <string>

namespace crosslane::models {

using Shape = std::array<std::int64_t, 3>;

inline Extent extent_of(const Shape& shape) { return {shape[0], shape[1], shape[2]}; }
inline std::int64_t size_of(const Shape& shape) { return shape[0] * shape[1] * shape[2]; }

/// Such as "640x480".
std::string describe(const Shape& shape);

/// Refuses a length below zero, and more elements than can be counted.
Shape checked_shape(Extent extent, Location where);

/// Whether each axis of `part` is that of `whole` or has a length of 1.
bool repeats_into(const Shape& part, const Shape& whole);

/// Rows without gaps, in no memory yet.
detail::RawView packed_view(const Shape& shape, std::size_t element_bytes);

bool is_packed(const detail::RawView& view);

/// `RawView::block`, with the user's line in its error.
detail::RawView block_of(const detail::RawView& view, Offset origin, Extent size, Location where);

/// A packed view as one row.
detail::RawView as_row(detail::RawView view);

/// A view as a kernel takes it. Leaving out axes saves arguments, and keeps the pitch of a column
/// from making a launch unaligned.
struct Squeezed {
  detail::RawView view;
  int dimensions = 0;
  /// The axis for each dimension; negative where the index is 0.
  std::array<std::int8_t, 3> axes{-1, -1, -1};

  [[nodiscard]] detail::BufferForm form(detail::Access access) const {
    return {static_cast<std::uint16_t>(view.element_bytes), static_cast<std::uint8_t>(dimensions),
            access};
  }
};

/// Leaves out the axes of length 1, except that x stays if `keeps_x`.
Squeezed squeeze(const detail::RawView& view, bool keeps_x);

/// While tracing: declares a buffer parameter.
builder::Memory declare_buffer(const detail::BufferForm& form);

/// While tracing: a field of an element, from one coordinate for each dimension of its buffer.
builder::Place place_in(builder::Memory buffer, std::span<const builder::Value> coordinates,
                        std::size_t offset);

}  // namespace crosslane::models
