// Reads and changes the elements of arrays.

#include "core/models/arrays/node.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace crosslane::detail {
namespace {

enum class Side : std::uint8_t { host, device };

/// Stored elements; a number is spread on the side that needs it.
models::Elements& stored_elements(const NodePointer& node, Side side) {
  if (node->kind == ArrayNode::Kind::number && side == Side::host) {
    const auto bytes = static_cast<std::size_t>(builder::size_of(node->type));
    models::Elements filled(node->workspace, node->shape, bytes);
    const std::span<std::byte> host = filled.overwrite_on_host();
    for (std::size_t at = 0; at < host.size(); at += bytes) {
      std::memcpy(&host[at], &node->bits, bytes);
    }
    node->become_stored(std::move(filled));
  }
  if (node->kind != ArrayNode::Kind::stored) evaluate_nodes({&node, 1});
  return node->elements;
}

/// The array's elements, after copying them if anything else refers to them.
models::Elements& own_elements(NodePointer& array, Side side) {
  models::Elements& shared = stored_elements(array, side);
  if (array.use_count() == 1 && shared.is_exclusive()) return shared;
  models::Elements copy(array->workspace, array->shape, shared.layout().element_bytes);
  if (side == Side::host) {
    std::ranges::copy(shared.on_host(), copy.overwrite_on_host().begin());
  } else {
    array->workspace->copy(copy.overwrite_on_device(), shared.on_device());
  }
  array = std::make_shared<ArrayNode>(
      ArrayNode{.type = array->type, .shape = array->shape, .workspace = array->workspace});
  array->become_stored(std::move(copy));
  return array->elements;
}

RawView edited_on_device(NodePointer& array) {
  models::Elements& elements = own_elements(array, Side::device);
  elements.on_device();
  return elements.overwrite_on_device();
}

}  // namespace

void update_node(NodePointer& array, Op op, NodePointer right, Location where) {
  static_cast<void>(device_of(array, where));
  NodePointer value = operation_node(op, array->type, 2, {array, std::move(right)}, where);
  if (value->shape != array->shape) {
    builder::refuse(where,
                    fmt::format("the result has the shape {}, and the array that it updates {}",
                                models::describe(value->shape), models::describe(array->shape)));
  }
  assign_node(array, std::move(value));
}

void assign_block(NodePointer& array, Offset origin, NodePointer value, Location where) {
  const Device& device = device_of(array, where);
  if (value && !value->workspace) value = filled_node(device, 1, std::move(value), where);
  if (&device_of(value, where) != &device) {
    builder::refuse(where, "the part belongs to another device than the array");
  }
  const Extent size = shape_of(value);
  // Refuses a part that does not fit, before any work.
  models::block_of(models::packed_view(array->shape, 1), origin, size, where);
  // A part that is computed from the array is smaller than a copy of it.
  if (array.use_count() > 1 && value->kind != ArrayNode::Kind::number) evaluate_nodes({&value, 1});
  write_node(value, models::block_of(edited_on_device(array), origin, size, where), where);
}

std::span<std::byte> host_for_writing(NodePointer& array) {
  if (!array) return {};
  models::Elements& elements = own_elements(array, Side::host);
  elements.on_host();
  return elements.overwrite_on_host();
}

RawView view_for_writing(NodePointer& array, int dimensions, Location where) {
  static_cast<void>(device_of(array, where));
  return with_dimensions(edited_on_device(array), dimensions, where);
}

std::span<const std::byte> host_for_reading(const NodePointer& node) {
  if (!node) return {};
  return stored_elements(node, Side::host).on_host();
}

RawView view_for_reading(const NodePointer& node, int dimensions, Location where) {
  static_cast<void>(device_of(node, where));
  RawView view = stored_elements(node, Side::device).on_device();
  view.lent_by_array = true;
  return with_dimensions(view, dimensions, where);
}

std::size_t index_of_element(const NodePointer& node, std::optional<Offset> position,
                             Location where) {
  const Extent extent = shape_of(node);
  const models::Shape shape{extent.x, extent.y, extent.z};
  if (!position) {
    if (models::size_of(shape) == 1) return 0;
    const bool are_truths = node && node->type == Type::boolean;
    builder::refuse(
        where, fmt::format("an array of the shape {} is not one value; {}", models::describe(shape),
                           are_truths ? "write xl::any or xl::all, and & or | for && or ||"
                                      : "reduce it, or take an element with at"));
  }
  const auto [x, y, z] = *position;
  if (std::min({x, y, z}) < 0 || x >= extent.x || y >= extent.y || z >= extent.z) {
    builder::refuse(
        where, fmt::format("the position ({}, {}, {}) lies outside an array of the shape {}", x, y,
                           z, models::describe(shape)));
  }
  return static_cast<std::size_t>((z * extent.y + y) * extent.x + x);
}

}  // namespace crosslane::detail
