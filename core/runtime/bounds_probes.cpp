#include "core/runtime/bounds_probes.hpp"

#include "core/compiler/ir/builder.hpp"
#include "core/compiler/passes/passes.hpp"

#include <algorithm>

namespace crosslane::runtime {
namespace {

using ir::Id;
using ir::Op;

/// A launch with new sizes does this arithmetic for a few items. No access under a condition is
/// added once it has so many operations.
constexpr std::size_t cheap_operations = 64;

/// Bounds the walk, which takes both ends of every loop.
constexpr int deepest_loop = 4;

class ProbeFinder {
 public:
  ProbeFinder(const ir::Function& function, std::size_t buffer_count)
      : in_(function),
        buffer_count_(buffer_count),
        out_(function, ir::Builder::Mode::simplifying),
        known_(function.values.size()),
        never_(out_.integer(ir::Type::boolean, 0)),
        always_(out_.integer(ir::Type::boolean, 1)) {}

  BoundsProbes run() && {
    walk(in_.body, always_, 0);
    BoundsProbes found{std::move(out_).finish()};
    std::ranges::stable_partition(ends_,
                                  [&](const Ends& ends) { return ends.low.reached == always_; });
    needed_.resize(found.arithmetic.values.size());
    for (const auto& [low, high, low_offset, high_offset] : ends_) {
      if (low.reached != always_ && operations_ >= cheap_operations) break;
      for (const Id value : {low.reached, low.index, high.index}) need(found.arithmetic, value);
      found.probes.push_back(low);
      if (high.index != low.index) found.probes.push_back(high);
    }
    for (const LoopProbe& loop : loops_) {
      if (operations_ >= 2 * cheap_operations) break;
      for (const Id value : {loop.reached, loop.bounds[0], loop.bounds[1], loop.bounds[2]})
        need(found.arithmetic, value);
      found.loops.push_back(loop);
    }
    std::erase_if(found.arithmetic.body,
                  [&](const ir::Statement& step) { return !needed_[step.results[0]]; });
    return found;
  }

 private:
  /// The outermost of the accesses that lie a constant apart.
  struct Ends {
    BoundsProbe low, high;
    ir::Int128 low_offset, high_offset;
  };

  void need(const ir::Function& arithmetic, Id root) {
    for (std::vector<Id> open{root}; !open.empty();) {
      const Id id = open.back();
      open.pop_back();
      const ir::ValueInfo& value = arithmetic.values[id];
      if (needed_[id] || value.is_leaf()) continue;
      needed_[id] = true;
      ++operations_;
      open.insert(open.end(), value.operands.begin(), value.operands.end());
    }
  }

  std::optional<Id> known(Id old) {
    const ir::ValueInfo& value = in_.values[old];
    if (ir::is_float(value.type)) return std::nullopt;  // Devices round differently.
    return value.is_leaf() ? out_.leaf(value.origin, value.type, value.payload) : known_[old];
  }

  std::optional<std::vector<Id>> known_operands(const ir::Statement& statement) {
    std::vector<Id> operands;
    for (const Id old : statement.operands) {
      const std::optional<Id> operand = known(old);
      if (!operand) return std::nullopt;
      operands.push_back(*operand);
    }
    return operands;
  }

  Id both(Id a, Id b) { return out_.binary(Op::bit_and, a, b); }

  /// Returns where an item is certain to come out at the end of the region.
  Id walk(const ir::Region& region, Id reached, int loops) {
    for (const ir::Statement& statement : region) {
      if (reached == never_ || statement.is_jump()) return never_;
      if (statement.kind == ir::Kind::compute) compute(statement);
      if (statement.is_access()) probe(statement, reached);
      if (statement.kind == ir::Kind::branch) reached = walk_branch(statement, reached, loops);
      if (statement.is_loop()) {
        if (loops < deepest_loop) walk_loop(statement, reached, loops + 1);
        if (ir::contains(statement, ir::Kind::exit_kernel)) return never_;
      }
    }
    return reached;
  }

  void compute(const ir::Statement& statement) {
    const Id result = statement.results[0];
    known_[result].reset();
    if (ir::is_float(in_.type(result))) return;
    if (auto operands = known_operands(statement))
      known_[result] = out_.compute(statement.op, in_.type(result), std::move(*operands));
  }

  Id walk_branch(const ir::Statement& branch, Id reached, int loops) {
    Id through = never_;
    if (const std::optional<Id> holds = known(branch.operands[0])) {
      const Id fails = out_.compute(Op::bit_not, ir::Type::boolean, {*holds});
      through = walk(branch.regions[0], both(reached, *holds), loops);
      through =
          out_.binary(Op::bit_or, through, walk(branch.regions[1], both(reached, fails), loops));
    }
    return ir::jumps_out(branch) || ir::contains(branch, ir::Kind::exit_kernel) ? through : reached;
  }

  void walk_loop(const ir::Statement& loop, Id reached, int loops) {
    const ir::Region& body = loop.regions[0];
    if (loop.kind == ir::Kind::loop) {
      walk(body, reached, loops);
      return;
    }
    const auto bounds = known_operands(loop);
    if (!bounds) return;
    const Id begin = (*bounds)[0];
    const Id end = (*bounds)[1];
    const Id step = (*bounds)[2];
    const ir::LoopRules rules(in_, loop);
    // A counter that moves by one meets its end.
    const ir::Int128 stride = in_.integer_constant(loop.operands[2]).value_or(0);
    if (stride != 1 && stride != -1)
      loops_.push_back({rules, {begin, end, step}, reached, loop.where});
    const bool down = in_.counts_down(loop);
    reached = both(reached, out_.binary(Op::less, down ? end : begin, down ? begin : end));
    known_[loop.results[0]] = begin;
    walk(body, reached, loops);
    if (rules.has_jumps_out()) return;
    // Without a sign, so that the distance fits.
    const ir::Type type = ir::unsigned_of_size(ir::size_of(out_.type(begin)));
    const auto distance = [&](Id from, Id to) {
      return out_.convert(out_.binary(Op::subtract, down ? from : to, down ? to : from), type);
    };
    const Id turns =
        out_.binary(Op::divide, out_.with_constant(Op::subtract, distance(begin, end), 1),
                    distance(out_.integer(out_.type(step), 0), step));
    known_[loop.results[0]] = out_.binary(
        Op::add, begin, out_.binary(Op::multiply, out_.convert(turns, out_.type(step)), step));
    walk(body, reached, loops);
  }

  void probe(const ir::Statement& access, Id reached) {
    const ir::Memory& memory = in_.memories[access.target];
    const std::optional<Id> index = known(access.operands[0]);
    if (!index || (memory.space == ir::Space::global && memory.argument >= buffer_count_)) return;
    const BoundsProbe probe{.memory = access.target,
                            .index = *index,
                            .bytes = ir::size_of(in_.accessed_type(access)),
                            .reached = reached,
                            .writes = access.kind != ir::Kind::load,
                            .where = access.where};
    const ir::Facts& facts = out_.function().facts(*index);
    if (facts.min >= 0 && (facts.max + 1) * probe.bytes <= memory.bytes) return;
    const auto [base, offset] = ir::split_constant(out_.function(), *index);
    const auto [entry, is_new] =
        places_.try_emplace({probe.memory, probe.bytes, reached, base}, ends_.size());
    if (is_new) ends_.push_back({probe, probe, offset, offset});
    Ends& ends = ends_[entry->second];
    if (offset < ends.low_offset) std::tie(ends.low, ends.low_offset) = std::tie(probe, offset);
    if (offset > ends.high_offset) std::tie(ends.high, ends.high_offset) = std::tie(probe, offset);
  }

  const ir::Function& in_;
  std::size_t buffer_count_;
  ir::Builder out_;
  std::vector<std::optional<Id>> known_;
  /// The first value is a leaf, so the operands that an operation lacks need nothing.
  Id never_, always_;
  std::vector<Ends> ends_;
  std::vector<LoopProbe> loops_;
  std::map<std::tuple<std::uint32_t, int, Id, std::optional<Id>>, std::size_t> places_;
  std::vector<bool> needed_;
  std::size_t operations_ = 0;
};

}  // namespace

BoundsProbes find_bounds_probes(const ir::Function& traced, std::size_t buffer_count) {
  const ir::Function plain =
      passes::remove_dead_code(passes::forward_variables(passes::linearize_accesses(traced)));
  return ProbeFinder(plain, buffer_count).run();
}

}  // namespace crosslane::runtime
