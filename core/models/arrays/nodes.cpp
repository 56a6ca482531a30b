// Builds the nodes of expressions, and keeps each expression small enough for one kernel.

#include "core/models/arrays/planner.hpp"
#include "core/runtime/views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace crosslane::models {

Bulk bulk_of_buffer(const Shape& shape) {
  const int rank = shape[2] != 1 ? 3 : (shape[1] != 1 ? 2 : 1);
  return {.steps = 1, .buffers = 1, .words = 2 * rank + 1};
}

namespace {

using detail::ArrayNode;
using detail::NodePointer;

const ArrayNode& operand_node(const NodePointer& operand, Location where) {
  if (!operand)
    builder::refuse(
        where,
        "the array has no elements and no device: nothing was assigned to it, or it was moved");
  return *operand;
}

/// Sets what the node inherits from its operands.
void tally(ArrayNode& node) {
  constexpr Bulk own{.steps = 1};
  constexpr Bulk own_if_moved{.steps = 36, .words = 6};
  const bool moves = node.kind == ArrayNode::Kind::shift || node.kind == ArrayNode::Kind::block;
  node.bulk = moves ? own_if_moved : own;
  node.depth = 1;
  node.is_flat = node.kind == ArrayNode::Kind::operation || node.kind == ArrayNode::Kind::function;
  for (const NodePointer& operand : node.operands) {
    node.bulk += operand->bulk;
    node.depth = std::max(node.depth, operand->depth + 1);
    node.is_flat &= operand->is_flat && (operand->shape == node.shape || operand->size() == 1);
  }
  if (node.kind != ArrayNode::Kind::reduction) return;
  node.bulk = bulk_of_buffer(node.shape);
  node.is_flat = true;
}

/// Evaluates operands until the node fits a kernel, which bounds an expression that a loop extends.
NodePointer with_operands(ArrayNode blank) {
  constexpr int deepest = 200;
  NodePointer node = std::make_shared<ArrayNode>(std::move(blank));
  for (;;) {
    tally(*node);
    if (!node->bulk.fits_kernel()) {
      // The tally counts what is shared as often as it is used.
      Planner planner(node->shape, false);
      planner.add(node);
      node->bulk = planner.bulk();
    }
    const bool too_deep = node->depth > deepest;
    if (!too_deep && node->bulk.fits_kernel()) return node;
    const auto burden = [&](const NodePointer& operand) {
      if (operand->depth == 0 || (!too_deep && operand->kind == ArrayNode::Kind::reduction))
        return 0;
      return too_deep ? operand->depth : operand->bulk.steps + 5 * operand->bulk.words;
    };
    detail::evaluate_nodes({&*std::ranges::max_element(node->operands, {}, burden), 1});
  }
}

ArrayNode derived_from(NodePointer operand, ArrayNode::Kind kind, Location where) {
  const ArrayNode& from = operand_node(operand, where);
  ArrayNode node{kind, from.type, from.shape, from.workspace, where};
  node.operands.push_back(std::move(operand));
  return node;
}

/// A node whose operands repeat along their axes of length 1.
ArrayNode over_elements(ArrayNode::Kind kind, detail::Type type, std::span<NodePointer> operands,
                        Location where) {
  ArrayNode node{.kind = kind, .type = type, .where = where};
  for (NodePointer& pointer : operands) {
    const ArrayNode& operand = operand_node(pointer, where);
    if (!node.workspace) node.workspace = operand.workspace;
    if (operand.workspace && operand.workspace != node.workspace) {
      builder::refuse(where, fmt::format("the arrays belong to two devices, opened as {} and {}",
                                         node.workspace->device().info().id,
                                         operand.workspace->device().info().id));
    }
    Shape common = node.shape;
    for (std::size_t d = 0; d < 3; ++d) {
      if (common[d] == 1) common[d] = operand.shape[d];
      if (operand.shape[d] == 1 || operand.shape[d] == common[d]) continue;
      builder::refuse(
          where, fmt::format("the shapes {} and {} do not fit: along {} they have {} and {} "
                             "elements, and only a length of 1 repeats",
                             describe(node.shape), describe(operand.shape), "xyz"[d], common[d],
                             operand.shape[d]));
    }
    node.shape = checked_shape(extent_of(common), where);
    node.operands.push_back(std::move(pointer));
  }
  return node;
}

}  // namespace
}  // namespace crosslane::models

namespace crosslane::detail {

void ArrayNode::become_stored(models::Elements computed) {
  kind = Kind::stored;
  elements = std::move(computed);
  operands.clear();
  is_flat = models::is_packed(elements.layout());
  bulk = models::bulk_of_buffer(shape);
  depth = 0;
}

NodePointer number_node(Type type, builder::Literal number, Location where) {
  if (!fits(number, type)) {
    builder::refuse(where, fmt::format("the number {} does not fit the array's type {}; use "
                                       "xl::cast to widen the array",
                                       to_string(number), builder::name_of(type)));
  }
  return std::make_shared<ArrayNode>(ArrayNode{.kind = ArrayNode::Kind::number,
                                               .type = type,
                                               .where = where,
                                               .bits = converted(number, type).bits,
                                               .bulk = {.steps = 1, .words = 1}});
}

NodePointer filled_node(const Device& device, Extent shape, NodePointer number, Location where) {
  number->shape = models::checked_shape(shape, where);
  number->workspace = Workspace::of(device);
  return number;
}

NodePointer coordinate_node(const Device& device, Extent shape, Axis axis, Location where) {
  return std::make_shared<ArrayNode>(ArrayNode{.kind = ArrayNode::Kind::coordinate,
                                               .type = Type::i64,
                                               .shape = models::checked_shape(shape, where),
                                               .workspace = Workspace::of(device),
                                               .where = where,
                                               .axis = static_cast<int>(axis),
                                               .is_flat = false});
}

NodePointer host_node(const Device& device, Extent shape, Type type,
                      std::span<const std::byte> elements, Location where) {
  auto node = std::make_shared<ArrayNode>(ArrayNode{.type = type,
                                                    .shape = models::checked_shape(shape, where),
                                                    .workspace = Workspace::of(device),
                                                    .where = where});
  const std::int64_t count = std::ssize(elements) / builder::size_of(type);
  if (count != node->size()) {
    builder::refuse(where, fmt::format("an array of the shape {} has {} elements, and the host {}",
                                       models::describe(node->shape), node->size(), count));
  }
  node->become_stored(
      {node->workspace, node->shape, static_cast<std::size_t>(builder::size_of(type))});
  std::ranges::copy(elements, node->elements.overwrite_on_host().begin());
  return node;
}

NodePointer view_node(const Device& device, Type type, const RawView& view, Location where) {
  if (view.size() == 0) return host_node(device, models::extent_of(view.extents), type, {}, where);
  require_usable(view, *state_of(device), false, "the array's view");
  auto node = std::make_shared<ArrayNode>(ArrayNode{
      .type = type, .shape = view.extents, .workspace = Workspace::of(device), .where = where});
  node->become_stored({node->workspace, with_dimensions(view, 3, where)});
  return node;
}

NodePointer operation_node(Op op, Type result, std::size_t count, NodeOperands operands,
                           Location where) {
  if (op == Op::convert && models::operand_node(operands[0], where).type == result) {
    return std::move(operands[0]);
  }
  ArrayNode node = models::over_elements(ArrayNode::Kind::operation, result,
                                         std::span(operands).first(count), where);
  node.op = op;
  return models::with_operands(std::move(node));
}

NodePointer function_node(ElementFunction function, Type result, std::size_t count,
                          NodeOperands operands, Location where) {
  ArrayNode node = models::over_elements(ArrayNode::Kind::function, result,
                                         std::span(operands).first(count), where);
  node.function = function;
  return models::with_operands(std::move(node));
}

NodePointer shift_node(NodePointer operand, Offset distance, Border border, Location where) {
  const models::Shape offset{distance.x, distance.y, distance.z};
  if (operand && offset == models::Shape{}) return operand;
  ArrayNode node = models::derived_from(std::move(operand), ArrayNode::Kind::shift, where);
  node.offset = offset;
  node.border = border;
  return models::with_operands(std::move(node));
}

NodePointer block_node(NodePointer operand, Offset origin, Extent size, Location where) {
  ArrayNode node = models::derived_from(std::move(operand), ArrayNode::Kind::block, where);
  node.shape = models::block_of(models::packed_view(node.shape, 1), origin, size, where).extents;
  node.offset = {origin.x, origin.y, origin.z};
  return models::with_operands(std::move(node));
}

NodePointer transpose_node(NodePointer operand, Axis first, Axis second, Location where) {
  ArrayNode node = models::derived_from(std::move(operand), ArrayNode::Kind::transpose, where);
  node.axis = static_cast<int>(first);
  node.other_axis = static_cast<int>(second);
  std::swap(node.shape[*node.axis], node.shape[*node.other_axis]);
  return models::with_operands(std::move(node));
}

NodePointer reduction_node(Op op, NodePointer operand, std::optional<Axis> axis, Location where) {
  ArrayNode node = models::derived_from(std::move(operand), ArrayNode::Kind::reduction, where);
  node.op = op;
  if (axis) {
    node.axis = static_cast<int>(*axis);
    if (std::exchange(node.shape[*node.axis], 1) == 1) return std::move(node.operands[0]);
  }
  // With no other axis left, it is one of all elements.
  if (!axis || node.size() == 1)
    std::tie(node.shape, node.axis) = std::pair(models::Shape{1, 1, 1}, std::nullopt);
  return models::with_operands(std::move(node));
}

NodePointer mean_node(NodePointer operand, std::optional<Axis> axis, Location where) {
  const ArrayNode& terms = models::operand_node(operand, where);
  const Type type = terms.type;
  const std::int64_t count = axis ? terms.shape[static_cast<std::size_t>(*axis)] : terms.size();
  return operation_node(Op::divide, type, 2,
                        {reduction_node(Op::add, std::move(operand), axis, where),
                         number_node(type, builder::literal(count), where)},
                        where);
}

Extent shape_of(const NodePointer& node) { return node ? models::extent_of(node->shape) : 0; }

const Device& device_of(const NodePointer& node, Location where) {
  return models::operand_node(node, where).workspace->device();
}

}  // namespace crosslane::detail
