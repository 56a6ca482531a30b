#include "core/models/arrays/planner.hpp"

#include <algorithm>

namespace crosslane::models {

using detail::ArrayNode;
using detail::NodePointer;
using detail::Op;
using detail::Type;

namespace {

/// A shift by up to this is compiled in, so that neighbours share their loads.
constexpr std::int64_t near_shift = 16;

/// A distance with the same effect that leaves the axis by at most its length, so that a kernel
/// finds the element without a division.
std::int64_t reduced_distance(std::int64_t distance, std::int64_t length, Border border) {
  if (border == Border::clamp || border == Border::zero) {
    const std::int64_t reach = std::max(length, near_shift);
    return std::clamp(distance, -reach, reach);
  }
  if (length <= 1) return 0;
  if (border == Border::wrap) return distance % length;
  const std::int64_t period = 2 * length - 2;
  const std::int64_t rest = distance % period;
  return std::abs(rest) < length ? rest : rest - (rest > 0 ? period : -period);
}

}  // namespace

Planner::Planner(const Shape& shape, bool as_row)
    : shape_(as_row ? Shape{size_of(shape), 1, 1} : shape), as_row_(as_row) {
  for (int axis = 0, dimension = 0; axis < 3; ++axis) {
    if (shape_[axis] == 1 && !(as_row && axis == 0)) {
      origin_[axis] = {job_.add_constant(0)};
      continue;
    }
    origin_[axis] = {job_.plan.add({.kind = Step::Kind::position, .number = 1U * dimension}),
                     shape_[axis], nullptr, axis};
    if (dimension == 0) origin_[axis].lead = 0;
    positions_[dimension] = shape_[axis];
    dimensions_[axis] = dimension++;
  }
}

StepId Planner::add(const NodePointer& node) { return visit(node, origin_); }

std::array<StepId, 3> Planner::steps_of(const Position& position) {
  return {position[0].step, position[1].step, position[2].step};
}

Squeezed Planner::squeezed(const detail::RawView& view) const {
  return as_row_ ? squeeze(as_row(view), view.size() == shape_[0]) : squeeze(view, false);
}

StepId Planner::argument(const ArrayNode* node, int axis, Purpose purpose, std::int64_t value) {
  const auto [entry, is_new] = arguments_.try_emplace({node, axis, purpose});
  if (is_new)
    entry->second =
        purpose == Purpose::distance ? job_.add_distance(value) : job_.add_length(value);
  return entry->second;
}

void Planner::narrow_interior(std::int64_t first, std::int64_t end) {
  const auto [old_first, old_end] = interior_.value_or(std::array{std::int64_t{0}, positions_[0]});
  interior_ = {std::max(old_first, first), std::clamp<std::int64_t>(end, 0, old_end)};
}

StepId Planner::visit(const NodePointer& node, Position position) {
  const bool is_number = node->kind == ArrayNode::Kind::number;
  const Shape shape = as_row_ ? Shape{node->size(), 1, 1} : node->shape;
  for (int axis = 0; axis < 3; ++axis) {
    const bool repeats = shape[axis] == 1 && !(as_row_ && shape_[axis] == 1);
    if (is_number || repeats) position[axis] = {job_.add_constant(0)};
  }
  const std::pair key(node.get(), steps_of(position));
  if (const auto known = visited_.find(key); known != visited_.end()) return known->second;
  const StepId step = compute(node, position);
  return visited_[key] = step;
}

StepId Planner::compute(const NodePointer& node, const Position& position) {
  using enum ArrayNode::Kind;
  switch (node->kind) {
    case stored:
    case reduction: return read(node, position);
    case number: return job_.add_argument(node->type, node->bits);
    case coordinate: return position[*node->axis].step;
    case shift: return this->shift(*node, position);
    case block: return this->block(*node, position);
    case transpose: {
      Position turned = position;
      std::swap(turned[*node->axis], turned[*node->other_axis]);
      return visit(node->operands[0], turned);
    }
    default: {
      Step step{.kind = node->kind == function ? Step::Kind::function : Step::Kind::operation,
                .type = node->type,
                .op = node->op,
                .number = reinterpret_cast<std::uintptr_t>(node->function)};
      for (std::size_t k = 0; k < node->operands.size(); ++k) {
        step.operands[k] = visit(node->operands[k], position);
      }
      return job_.plan.add(step);
    }
  }
}

StepId Planner::read(const NodePointer& node, const Position& position) {
  const Squeezed view = squeezed(node->kind == ArrayNode::Kind::stored
                                     ? node->elements.layout()
                                     : packed_view(node->shape, builder::size_of(node->type)));
  auto source = std::ranges::find(sources_, node, &Source::node);
  if (source == sources_.end()) {
    source = sources_.insert(source, {node, job_.add_buffer(view, detail::Access::read)});
  }
  return job_.plan.add(job_.load_from(source->buffer, view, steps_of(position), node->type));
}

StepId Planner::shift(const ArrayNode& node, Position position) {
  StepId is_inside = no_step;
  for (int axis = 0; axis < 3; ++axis) {
    if (node.offset[axis] == 0) continue;
    Coordinate& at = position[axis];
    const std::int64_t by = reduced_distance(node.offset[axis], at.length, node.border);
    const bool is_near = by == node.offset[axis] && std::abs(by) <= near_shift;
    const StepId moved =
        is_near ? job_.add_constant(by) : argument(&node, axis, Purpose::distance, by);
    Step step{.kind = Step::Kind::stand_in,
              .border = node.border == Border::zero ? Border::clamp : node.border,
              .number = at.lead.has_value()};
    step.operands[0] = job_.plan.add_operation(Op::add, Type::i64, {at.step, moved});
    step.operands[1] = node.shape[axis] == 1
                           ? job_.add_constant(1)
                           : argument(at.owner, at.owner_axis, Purpose::length, at.length);
    at.step = job_.plan.add(step);
    if (at.lead) {
      *at.lead += by;
      narrow_interior(-*at.lead, at.length - *at.lead);
    }
    if (node.border != Border::zero) continue;
    step.kind = Step::Kind::is_inside;
    step.type = Type::boolean;
    const StepId along = job_.plan.add(step);
    is_inside = is_inside == no_step
                    ? along
                    : job_.plan.add_operation(Op::bit_and, Type::boolean, {is_inside, along});
  }
  const StepId value = visit(node.operands[0], position);
  if (is_inside == no_step) return value;
  return job_.plan.add_operation(Op::select, node.type,
                                 {is_inside, value, job_.plan.add({.type = node.type})});
}

StepId Planner::block(const ArrayNode& node, Position position) {
  const Shape& whole = node.operands[0]->shape;
  for (int axis = 0; axis < 3; ++axis) {
    if (whole[axis] == 1) continue;
    Coordinate& at = position[axis];
    const StepId origin = argument(&node, axis, Purpose::origin, node.offset[axis]);
    at = {job_.plan.add_operation(Op::add, Type::i64, {at.step, origin}), whole[axis], &node, axis,
          at.lead};
    if (!at.lead) continue;
    *at.lead += node.offset[axis];
    // Its loads cannot be wide, but an item that takes a run has several under way.
    narrow_interior(0, positions_[0]);
  }
  return visit(node.operands[0], position);
}

Step Planner::add_target(const detail::RawView& view, Type type) {
  const Squeezed target = squeezed(view);
  const StepId buffer = job_.add_buffer(target, detail::Access::write);
  return job_.load_from(buffer, target, steps_of(origin_), type);
}

std::optional<Step> Planner::overwrite(const ArrayNode& node) {
  const auto source =
      std::ranges::find(sources_, &node, [](const Source& one) { return one.node.get(); });
  if (source == sources_.end()) return {};
  const Step own = job_.load_from(source->buffer, squeezed(node.elements.layout()),
                                  steps_of(origin_), node.type);
  const auto reads_elsewhere = [&](const Step& step) {
    return step.kind == Step::Kind::load && step.operands[0] == source->buffer && step != own;
  };
  if (std::ranges::any_of(job_.plan.steps, reads_elsewhere)) return {};
  job_.plan.buffers[source->buffer].access = detail::Access::read_write;
  return own;
}

Bulk Planner::bulk() const {
  Bulk bulk{.steps = static_cast<int>(job_.plan.steps.size()),
            .words = static_cast<int>(job_.arguments.scalars.size())};
  for (const Source& source : sources_) bulk += bulk_of_buffer(source.node->shape);
  return bulk;
}

Job Planner::finish(std::vector<Outcome> outcomes, bool with_interior) {
  for (const auto& [node, buffer] : sources_) {
    job_.arguments.buffers[buffer].storage = node->elements.on_device().storage;
  }
  sources_.clear();
  job_.plan.outcomes = std::move(outcomes);
  if (with_interior && interior_) {
    for (std::size_t k = 0; k < 2; ++k) job_.plan.interior[k] = job_.add_length((*interior_)[k]);
  }
  return std::move(job_);
}

}  // namespace crosslane::models
