#include "core/compiler/ir/variance.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace crosslane::ir {
namespace {

constexpr Shape varying_shape{.varying = true};

/// Larger strides gain nothing over a gather, and sums of smaller ones cannot overflow.
constexpr std::int64_t largest_stride = 1 << 16;

/// Starts from the hope that all is uniform, and walks the function until nothing changes.
class VarianceAnalysis {
 public:
  /// With `lanes` 0, all the items of a group are compared.
  VarianceAnalysis(const Function& function, int lanes)
      : function_(function),
        lanes_(lanes),
        lane_bits_(std::countr_zero(static_cast<unsigned>(lanes))),
        declared_at_(function.variables.size(), undeclared) {
    result_.variables.resize(function.variables.size());
    for (const ValueInfo& value : function.values) result_.values.push_back(leaf_shape(value));
  }

  Variance run() && {
    while (changed_) {
      changed_ = false;
      walk(function_.body);
    }
    return std::move(result_);
  }

 private:
  static constexpr int undeclared = -1;

  struct EnclosingLoop {
    const Statement* statement;
    int depth;
  };

  [[nodiscard]] Shape leaf_shape(const ValueInfo& value) const {
    const bool counts_lanes =
        value.origin == Origin::local_id || (value.origin == Origin::item && value.payload == 0);
    if (!counts_lanes) return {.base_zero_bits = value.facts.zero_bits};
    return lanes_ == 0 ? varying_shape : Shape{.stride = 1, .base_zero_bits = lane_bits_};
  }

  [[nodiscard]] const Shape& shape(Id value) const { return result_.values[value]; }
  [[nodiscard]] Shape uniform(Id value) const {
    return {.base_zero_bits = function_.facts(value).zero_bits};
  }

  /// The lanes differ in their lowest bits alone.
  [[nodiscard]] bool is_lane_run(const Shape& run) const {
    return !run.varying && run.stride == 1 && run.base_zero_bits >= lane_bits_;
  }

  [[nodiscard]] Shape affine(Id value, Int128 stride, int zero_bits) const {
    const Type type = function_.type(value);
    const bool useful = is_integer(type) && size_of(type) >= 4 && stride >= -largest_stride &&
                        stride <= largest_stride;
    return useful ? Shape{false, static_cast<std::int64_t>(stride), std::min(zero_bits, 64)}
                  : varying_shape;
  }

  [[nodiscard]] Shape converted_shape(Id result, Id source) const {
    const Shape& from = shape(source);
    Facts reach = function_.facts(source);
    reach.min -= Int128{lanes_} * std::abs(from.stride);
    reach.max += Int128{lanes_} * std::abs(from.stride);
    const bool widens = size_of(function_.type(result)) > size_of(function_.type(source));
    const bool may_wrap = !is_lane_run(from) && !reach.fits(function_.type(source));
    return widens && may_wrap ? varying_shape : affine(result, from.stride, from.base_zero_bits);
  }

  /// Operations that keep or drop the low bits in which the lanes of a run differ.
  [[nodiscard]] Shape lane_run_shape(Op op, Id result, Id second) const {
    const Shape& other = shape(second);
    const bool ignores_lanes = other.uniform() && other.base_zero_bits >= lane_bits_;
    if ((op == Op::less || op == Op::bit_and) && ignores_lanes) return uniform(result);
    const auto number = function_.integer_constant(second);
    if (!number) return varying_shape;
    if (op == Op::bit_and && (~*number & (lanes_ - 1)) == 0) return affine(result, 1, lane_bits_);
    const bool drops_lanes = *number >= lane_bits_ && *number < bits_of(function_.type(second));
    return op == Op::shift_right && drops_lanes ? uniform(result) : varying_shape;
  }

  [[nodiscard]] Shape computed_shape(const Statement& statement) const {
    const Id result = statement.results[0];
    const std::vector<Id>& operands = statement.operands;
    if (std::ranges::all_of(operands, [&](Id id) { return shape(id).uniform(); }))
      return uniform(result);
    if (std::ranges::any_of(operands, [&](Id id) { return shape(id).varying; }))
      return varying_shape;
    const Shape& a = shape(operands.front());
    const Shape& b = shape(operands.back());
    const int zero_bits = std::min(a.base_zero_bits, b.base_zero_bits);
    switch (statement.op) {
      case Op::add: return affine(result, a.stride + b.stride, zero_bits);
      case Op::subtract: return affine(result, a.stride - b.stride, zero_bits);
      case Op::negate: return affine(result, -a.stride, zero_bits);
      case Op::convert: return converted_shape(result, operands[0]);
      case Op::multiply: {
        const auto factor = function_.integer_constant(operands[1]);
        if (!factor) return varying_shape;
        return affine(result, a.stride * *factor, a.base_zero_bits + b.base_zero_bits);
      }
      default:
        return operands.size() == 2 && is_lane_run(a)
                   ? lane_run_shape(statement.op, result, operands[1])
                   : varying_shape;
    }
  }

  void assign(std::uint32_t variable, const Shape& value) {
    Shape& known = result_.variables[variable];
    if (declared_at_[variable] == undeclared) {
      known = value.varying ? varying_shape : Shape{.stride = value.stride};
    } else if (!known.varying &&
               (value.varying || value.stride != known.stride || depth_ > declared_at_[variable])) {
      known = varying_shape;
      changed_ = true;
    }
  }

  void mark_divergent(const Statement& statement) {
    changed_ = result_.divergent.insert(&statement).second || changed_;
  }

  void walk_counter(const Statement& loop) {
    const Shape& begin = shape(loop.operands[0]);
    const Shape& step = shape(loop.operands[2]);
    result_.values[loop.results[0]] =
        begin.varying || !step.uniform()
            ? varying_shape
            : Shape{false, begin.stride, std::min(begin.base_zero_bits, step.base_zero_bits)};
  }

  void walk_regions(const Statement& statement) {
    if (std::ranges::any_of(statement.operands, [&](Id id) { return !shape(id).uniform(); })) {
      mark_divergent(statement);
    }
    if (statement.kind == Kind::counted_loop) walk_counter(statement);
    const int outer_depth = depth_;
    if (result_.diverges(statement)) ++depth_;
    if (statement.is_loop()) loops_.push_back({&statement, depth_});
    for (const Region& region : statement.regions) walk(region);
    if (statement.is_loop()) loops_.pop_back();
    depth_ = outer_depth;
  }

  [[nodiscard]] Shape result_shape(const Statement& statement) const {
    if (statement.kind == Kind::compute) return computed_shape(statement);
    if (statement.kind == Kind::read) return result_.variables[statement.target];
    const auto is_uniform = [&](Id id) { return shape(id).uniform(); };
    const bool same_element = statement.kind == Kind::load &&
                              std::ranges::all_of(statement.address(), is_uniform) &&
                              function_.memories[statement.target].space != Space::per_item;
    return same_element ? Shape{} : varying_shape;
  }

  void walk(const Region& region) {
    for (const Statement& statement : region) {
      if (!statement.regions.empty()) {
        walk_regions(statement);
      } else if (statement.kind == Kind::declare) {
        // A loop around it may have turned out divergent since the last walk.
        if (declared_at_[statement.target] != undeclared) declared_at_[statement.target] = depth_;
        assign(statement.target, shape(statement.operands[0]));
        declared_at_[statement.target] = depth_;
      } else if (statement.kind == Kind::write) {
        assign(statement.target, shape(statement.operands[0]));
      } else if (jumps_out(statement)) {
        if (depth_ > loops_.back().depth) mark_divergent(*loops_.back().statement);
      } else {
        for (const Id result : statement.results) result_.values[result] = result_shape(statement);
      }
    }
  }

  const Function& function_;
  int lanes_;
  int lane_bits_;
  Variance result_;
  /// The number of divergent statements around the present one, and around each declaration.
  int depth_ = 0;
  std::vector<int> declared_at_;
  std::vector<EnclosingLoop> loops_;
  bool changed_ = true;
};

}  // namespace

Variance analyse_lanes(const Function& function, int lanes) {
  if (lanes == 1)
    return {std::vector<Shape>(function.values.size()),
            std::vector<Shape>(function.variables.size())};
  return VarianceAnalysis(function, lanes).run();
}

Variance analyse_group(const Function& function) { return VarianceAnalysis(function, 0).run(); }

}  // namespace crosslane::ir
