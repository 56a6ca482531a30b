#include "core/models/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::models {

std::string describe(const Shape& shape) {
  if (shape[2] != 1) return fmt::format("{}x{}x{}", shape[0], shape[1], shape[2]);
  return shape[1] != 1 ? fmt::format("{}x{}", shape[0], shape[1]) : std::to_string(shape[0]);
}

Shape checked_shape(Extent extent, Location where) {
  const Shape shape{extent.x, extent.y, extent.z};
  std::int64_t room = std::int64_t{1} << 56;
  for (const std::int64_t length : shape) {
    if (length < 0)
      builder::refuse(where, fmt::format("the shape {} has a negative length", describe(shape)));
    room /= std::max<std::int64_t>(length, 1);
    if (room == 0) {
      builder::refuse(where,
                      fmt::format("the shape {} has more than 2^56 elements", describe(shape)));
    }
  }
  return shape;
}

bool repeats_into(const Shape& part, const Shape& whole) {
  return std::ranges::equal(part, whole, [](auto a, auto b) { return a == b || a == 1; });
}

detail::RawView packed_view(const Shape& shape, std::size_t element_bytes) {
  return {
      .element_bytes = element_bytes, .extents = shape, .pitches = {shape[0], shape[0] * shape[1]}};
}

bool is_packed(const detail::RawView& view) {
  const auto [width, height, depth] = view.extents;
  return view.size() == 0 || ((height == 1 || view.pitches[0] == width) &&
                              (depth == 1 || view.pitches[1] == width * height));
}

detail::RawView block_of(const detail::RawView& view, Offset origin, Extent size, Location where) {
  try {
    return view.block({origin.x, origin.y, origin.z}, size);
  } catch (const UsageError& error) {
    builder::refuse(where, error.what());
  }
}

detail::RawView as_row(detail::RawView view) {
  view.extents = {view.size(), 1, 1};
  view.pitches = {0, 0};
  return view;
}

Squeezed squeeze(const detail::RawView& view, bool keeps_x) {
  const Shape strides{1, view.pitches[0], view.pitches[1]};
  Squeezed result{view};
  result.view.extents = {1, 1, 1};
  result.view.pitches = {0, 0};
  for (std::int8_t axis = 0; axis < 3; ++axis) {
    if (view.extents[axis] == 1 && !(axis == 0 && keeps_x)) continue;
    // The elements along the first dimension are neighbours.
    if (result.dimensions == 0 && strides[axis] != 1) result.dimensions = 1;
    const int dimension = result.dimensions++;
    result.axes[dimension] = axis;
    result.view.extents[dimension] = view.extents[axis];
    if (dimension > 0) result.view.pitches[dimension - 1] = strides[axis];
  }
  result.dimensions = std::max(result.dimensions, 1);
  return result;
}

builder::Memory declare_buffer(const detail::BufferForm& form) {
  return builder::buffer_parameter(form.access, form.dimensions, form.element_bytes);
}

builder::Place place_in(builder::Memory buffer, std::span<const builder::Value> coordinates,
                        std::size_t offset) {
  for (std::size_t d = coordinates.size() - 1; d > 0; --d)
    buffer = builder::slice(buffer, coordinates[d]);
  return {buffer, coordinates[0], offset};
}

}  // namespace crosslane::models

namespace crosslane::detail {

RawView with_dimensions(const RawView& shaped, int dimensions, Location where) {
  const models::Shape& shape = shaped.extents;
  if (dimensions == 3 || (dimensions == 2 && shape[2] == 1)) {
    // A view of fewer dimensions has no pitch for the others.
    RawView view = shaped;
    view.pitches[0] = std::max(view.pitches[0], shape[0]);
    view.pitches[1] = std::max(view.pitches[1], view.pitches[0] * shape[1]);
    return view;
  }
  const bool is_line = std::ranges::count(shape, 1) >= 2;
  if (dimensions == 1 && is_line && models::is_packed(shaped)) return models::as_row(shaped);
  builder::refuse(
      where,
      fmt::format("the shape {} has more than {} dimension{}{}", models::describe(shape),
                  dimensions, dimensions == 1 ? "" : "s",
                  is_line && dimensions == 1 ? " in memory: it is a column of a larger one" : ""));
}

}  // namespace crosslane::detail
