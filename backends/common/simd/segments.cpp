#include "backends/common/simd/segments.hpp"

#include <algorithm>

namespace crosslane::simd {
namespace {

class Splitter {
 public:
  explicit Splitter(const ir::Function& function) : function_(function) {}

  Schedule run() && {
    // The verifier allows items to return unevenly only after the last barrier.
    const std::span<const ir::Statement> body = function_.body;
    const auto tail = std::find_if(body.rbegin(), body.rend(), ir::has_barrier).base();
    schedule_.steps = split({body.begin(), tail});
    if (tail != body.end()) schedule_.steps.push_back(segment_of({tail, body.end()}));
    keep_only_what_is_needed(schedule_.steps);
    return std::move(schedule_);
  }

 private:
  static bool concerns_group(const ir::Statement& statement) {
    return ir::has_barrier(statement) || ir::jumps_out(statement) ||
           ir::contains(statement, ir::Kind::exit_kernel);
  }

  /// Leaves and the counters of the group's loops are in scope as they are.
  [[nodiscard]] bool needs_keeping(ir::Id value) const {
    return !function_.values[value].is_leaf() && !group_counters_.contains(value);
  }

  Step segment_of(std::span<const ir::Statement> statements) {
    Step step{.segment = statements};
    std::set<Name> own;
    const auto note = [&](const ir::Statement& statement) {
      for (const ir::Id operand : statement.operands) {
        if (needs_keeping(operand) && !own.contains({false, operand}))
          step.restored.insert({false, operand});
      }
      for (const ir::Id result : statement.results) own.insert({false, result});
      const Name variable{true, statement.target};
      if (statement.kind == ir::Kind::declare) own.insert(variable);
      if (statement.kind == ir::Kind::write) step.saved.insert(variable);
      const bool uses_variable =
          statement.kind == ir::Kind::read || statement.kind == ir::Kind::write;
      if (uses_variable && !own.contains(variable)) step.restored.insert(variable);
    };
    for (const ir::Statement& statement : statements) {
      note(statement);
      for (const ir::Region& region : statement.regions) ir::for_each_statement(region, note);
    }
    step.saved.merge(own);
    schedule_.kept.insert(step.restored.begin(), step.restored.end());
    return step;
  }

  Step control_of(const ir::Statement& statement) {
    Step step{.control = &statement};
    for (const ir::Id operand : statement.operands) {
      if (needs_keeping(operand)) schedule_.kept.insert({false, operand});
    }
    group_counters_.insert(statement.results.begin(), statement.results.end());
    for (const ir::Region& region : statement.regions) step.regions.push_back(split(region));
    return step;
  }

  std::vector<Step> split(std::span<const ir::Statement> statements) {
    std::vector<Step> steps;
    while (!statements.empty()) {
      const auto cut = std::ranges::find_if(statements, concerns_group);
      if (cut != statements.begin()) steps.push_back(segment_of({statements.begin(), cut}));
      if (cut == statements.end()) break;
      if (cut->kind != ir::Kind::barrier) steps.push_back(control_of(*cut));
      statements = {cut + 1, statements.end()};
    }
    return steps;
  }

  void keep_only_what_is_needed(std::vector<Step>& steps) const {
    for (Step& step : steps) {
      std::erase_if(step.saved, [&](const Name& name) { return !schedule_.kept.contains(name); });
      for (std::vector<Step>& region : step.regions) keep_only_what_is_needed(region);
    }
  }

  const ir::Function& function_;
  Schedule schedule_;
  std::set<ir::Id> group_counters_;
};

}  // namespace

Schedule split_at_barriers(const ir::Function& function) { return Splitter(function).run(); }

}  // namespace crosslane::simd
