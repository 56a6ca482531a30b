// Chooses the kernels that compute expressions, and the memory that they write.

#include "core/models/arrays/planner.hpp"
#include "core/models/fusion/kernels.hpp"
#include "core/runtime/views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace crosslane::models {
namespace {

using detail::ArrayNode;
using detail::NodePointer;
using detail::Op;

KernelShelf& array_kernels() {
  // Never destroyed, since the destructor of a global may need it.
  static auto* const shelf = new KernelShelf;
  return *shelf;
}

bool is_stored(const NodePointer& node) { return node->kind == ArrayNode::Kind::stored; }
bool is_reduction(const NodePointer& node) { return node->kind == ArrayNode::Kind::reduction; }

/// What a kernel computes at each position on behalf of `node`.
NodePointer terms_of(const NodePointer& node) {
  return is_reduction(node) ? node->operands[0] : node;
}

bool share_kernel(const NodePointer& a, const NodePointer& b) {
  return a->workspace == b->workspace && is_reduction(a) == is_reduction(b) &&
         terms_of(a)->shape == terms_of(b)->shape && a->shape == b->shape;
}

Elements new_elements(const ArrayNode& node) {
  return {node.workspace, node.shape, static_cast<std::size_t>(builder::size_of(node.type))};
}

std::uint64_t identity_of(Op op, detail::Type type) {
  if (op == Op::add || op == Op::bit_or) return 0;
  if (op != Op::min && op != Op::max) return converted(builder::literal(1), type).bits;
  // An integer type saturates.
  return converted(builder::literal(op == Op::min ? HUGE_VAL : -HUGE_VAL), type).bits;
}

/// Evaluates the reductions that the planner took for arrays. Returns whether there were any.
bool evaluate_sources(const Planner& planner) {
  std::vector<NodePointer> pending;
  for (const Planner::Source& source : planner.sources()) {
    if (!is_stored(source.node)) pending.push_back(source.node);
  }
  detail::evaluate_nodes(pending);
  return !pending.empty();
}

/// How many references to `old` end when `node` lets its operands go.
long references_ending(const ArrayNode& node, const NodePointer& old,
                       std::map<const ArrayNode*, long>& seen) {
  long count = 0;
  for (const NodePointer& operand : node.operands) {
    if (operand == old) {
      ++count;
    } else if (!operand->operands.empty() && ++seen[operand.get()] == operand.use_count()) {
      count += references_ending(*operand, old, seen);
    }
  }
  return count;
}

/// One kernel, or the passes of one reduction, for as many of some nodes as fit.
class Batch {
 public:
  explicit Batch(std::vector<NodePointer> nodes)
      : nodes_(std::move(nodes)), planner_(terms_of(nodes_[0])->shape, runs_as_row()) {
    for (const NodePointer& node : nodes_) {
      Outcome outcome{.value = planner_.add(terms_of(node))};
      outcomes_.push_back(outcome);
    }
  }

  [[nodiscard]] bool fits_kernel() const {
    Bulk bulk = planner_.bulk();
    for (const NodePointer& node : std::span(nodes_).subspan(1))
      bulk += bulk_of_buffer(node->shape);
    return bulk.fits_kernel();
  }

  [[nodiscard]] const Planner& planner() const { return planner_; }

  /// The first node takes the memory of `old`, if that is about to end and can be overwritten.
  void run(const NodePointer* old) {
    std::vector<Elements> results;
    results.reserve(nodes_.size());
    for (const NodePointer& node : nodes_) results.push_back(new_elements(*node));
    is_reduction(nodes_[0]) ? reduce(results) : compute(results, old);
    for (std::size_t k = 0; k < nodes_.size(); ++k) nodes_[k]->become_stored(std::move(results[k]));
  }

 private:
  [[nodiscard]] bool runs_as_row() const {
    return std::ranges::all_of(nodes_, [](const NodePointer& node) {
      return terms_of(node)->is_flat && !(is_reduction(node) && node->axis);
    });
  }

  /// Where the first node's elements go in the memory of `old`.
  std::optional<Step> place_in(const NodePointer& old) {
    const ArrayNode& node = *nodes_[0];
    if (!is_stored(old) || old->workspace != node.workspace || old->shape != node.shape ||
        !old->elements.is_exclusive()) {
      return {};
    }
    if (old.use_count() == 1) return planner_.add_target(old->elements.device_memory(), node.type);
    // The array and the planner have a reference each.
    std::map<const ArrayNode*, long> seen;
    if (old.use_count() != references_ending(node, old, seen) + 2) return {};
    return planner_.overwrite(*old);
  }

  void compute(std::vector<Elements>& results, const NodePointer* old) {
    const std::optional<Step> reused = old ? place_in(*old) : std::nullopt;
    for (std::size_t k = 0; k < nodes_.size(); ++k) {
      outcomes_[k].place =
          reused ? *reused : planner_.add_target(results[k].overwrite_on_device(), nodes_[k]->type);
    }
    run_elementwise(nodes_[0]->workspace->device(), planner_.finish(outcomes_, true),
                    planner_.positions(), array_kernels(), nodes_[0]->where);
    if (!reused) return;
    results[0] = std::move((*old)->elements);
    results[0].overwrite_on_device();
  }

  void reduce(std::vector<Elements>& results) {
    std::vector<detail::RawView> views;
    for (const NodePointer& node : nodes_) {
      Outcome& outcome = outcomes_[views.size()];
      outcome.place = {.kind = Step::Kind::load, .type = node->type};
      outcome.place.operands[0] = static_cast<StepId>(views.size());
      outcome.op = node->op;
      outcome.identity = identity_of(node->op, node->type);
      views.push_back(results[views.size()].overwrite_on_device());
    }
    const ArrayNode& first = *nodes_[0];
    std::optional<int> dimension;
    if (first.axis) dimension = planner_.dimension_of(*first.axis);
    run_fold(first.workspace, {"reduction", {}, &array_kernels(), first.where},
             planner_.finish(outcomes_, false), planner_.positions(), dimension, views);
  }

  std::vector<NodePointer> nodes_;
  Planner planner_;
  std::vector<Outcome> outcomes_;
};

/// `old` counts only for a single node.
void evaluate_all(std::vector<NodePointer> pending, const NodePointer* old) {
  for (;;) {
    std::erase_if(pending, [](const NodePointer& node) { return !node || is_stored(node); });
    if (pending.empty()) return;
    std::vector<NodePointer> alike;
    for (const NodePointer& node : pending) {
      if (share_kernel(node, pending[0]) && std::ranges::count(alike, node) == 0) {
        alike.push_back(node);
      }
    }
    std::optional<Batch> batch(alike);
    while (alike.size() > 1 && !batch->fits_kernel()) {
      alike.resize((alike.size() + 1) / 2);
      batch.emplace(alike);
    }
    // A source may be one of these nodes too, so they are planned again afterwards.
    if (!evaluate_sources(batch->planner())) batch->run(old);
  }
}

}  // namespace
}  // namespace crosslane::models

namespace crosslane::detail {

void evaluate_nodes(std::span<const NodePointer> nodes) {
  models::evaluate_all({nodes.begin(), nodes.end()}, nullptr);
}

void assign_node(NodePointer& array, NodePointer value) {
  // An array of one number needs no memory until it is written.
  if (value && value != array && value->kind != ArrayNode::Kind::number) {
    models::evaluate_all({value}, array ? &array : nullptr);
  }
  array = std::move(value);
}

void write_node(const NodePointer& node, const RawView& to, Location where) {
  const Device& device = device_of(node, where);
  require_usable(to, *state_of(device), true, "the view");
  if (!models::repeats_into(node->shape, to.extents)) {
    builder::refuse(where,
                    fmt::format("an array of the shape {} does not fit a view of {}",
                                models::describe(node->shape), models::describe(to.extents)));
  }
  for (;;) {
    const bool is_flat =
        node->is_flat && models::is_packed(to) && (node->shape == to.extents || node->size() == 1);
    models::Planner planner(to.extents, is_flat);
    const models::StepId value = planner.add(node);
    if (models::evaluate_sources(planner)) continue;
    const bool reads_it = std::ranges::any_of(planner.sources(), [&](const auto& source) {
      const RawView from = source.node->elements.on_device();
      return from.storage == to.storage || overlap(from, to);
    });
    if (reads_it) {
      const RawView between = node->workspace->allocate(to.extents, to.element_bytes);
      write_node(node, between, where);
      return node->workspace->copy(to, between);
    }
    const models::Step place = planner.add_target(to, node->type);
    return run_elementwise(device, planner.finish({{value, place}}, true), planner.positions(),
                           models::array_kernels(), where);
  }
}

}  // namespace crosslane::detail
