#pragma once

// The calls by which arrays build and evaluate their expressions. Not for use by programs.

#include <crosslane/border.hpp>
#include <crosslane/device.hpp>
#include <crosslane/models/axis.hpp>

namespace crosslane::detail {

/// Stands for one value for ever, whether or not that has been computed.
struct ArrayNode;
using NodePointer = Held<ArrayNode>;

inline constexpr std::size_t most_node_operands = 6;
using NodeOperands = std::array<NodePointer, most_node_operands>;
using ElementFunction = builder::Value (*)(std::span<const builder::Value>);

NodePointer number_node(Type type, builder::Literal number, Location where);
NodePointer filled_node(const Device& device, Extent shape, NodePointer number, Location where);
NodePointer coordinate_node(const Device& device, Extent shape, Axis axis, Location where);
NodePointer host_node(const Device& device, Extent shape, Type type,
                      std::span<const std::byte> elements, Location where);
NodePointer view_node(const Device& device, Type type, const RawView& view, Location where);

NodePointer operation_node(Op op, Type result, std::size_t count, NodeOperands operands,
                           Location where);
NodePointer function_node(ElementFunction function, Type result, std::size_t count,
                          NodeOperands operands, Location where);
NodePointer shift_node(NodePointer operand, Offset distance, Border border, Location where);
NodePointer block_node(NodePointer operand, Offset origin, Extent size, Location where);
NodePointer transpose_node(NodePointer operand, Axis first, Axis second, Location where);
/// Without an axis, of all elements.
NodePointer reduction_node(Op op, NodePointer operand, std::optional<Axis> axis, Location where);
NodePointer mean_node(NodePointer operand, std::optional<Axis> axis, Location where);

Extent shape_of(const NodePointer& node);
const Device& device_of(const NodePointer& node, Location where);

// What changes an array gives it another node, unless nothing else refers to the one it has.

void assign_node(NodePointer& array, NodePointer value);
void update_node(NodePointer& array, Op op, NodePointer right, Location where);
void assign_block(NodePointer& array, Offset origin, NodePointer value, Location where);
std::span<std::byte> host_for_writing(NodePointer& array);
RawView view_for_writing(NodePointer& array, int dimensions, Location where);

void evaluate_nodes(std::span<const NodePointer> nodes);
void write_node(const NodePointer& node, const RawView& to, Location where);
std::span<const std::byte> host_for_reading(const NodePointer& node);
RawView view_for_reading(const NodePointer& node, int dimensions, Location where);
/// Where an element lies among the host's. Without a position, the node must have just one.
std::size_t index_of_element(const NodePointer& node, std::optional<Offset> position,
                             Location where);

}  // namespace crosslane::detail
