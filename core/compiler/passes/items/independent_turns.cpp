#include "core/compiler/ir/polynomial.hpp"
#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/dependence.hpp"

#include <algorithm>
#include <set>

namespace crosslane::passes {
namespace {

/// Whether the loop goes straight through memory, each turn storing to its own elements.
bool goes_straight(const ir::Function& function, const ir::Statement& loop) {
  const std::vector<ir::Polynomial> polynomials = ir::polynomials_of(function);
  const std::vector<bool> changing = changing_in(function, loop);
  return !ir::any_statement(loop.regions[0], [&](const ir::Statement& access) {
    if (!access.is_access()) return false;
    const ir::Polynomial& index = polynomials[access.operands[0]];
    const auto slope = index.slope(loop.results[0], [&](ir::Id atom) { return changing[atom]; });
    if (access.kind == ir::Kind::load) return !slope || !slope->number();
    const auto goes_elsewhere = [&](const ir::Statement& other) {
      return other.is_access() && other.target == access.target &&
             (polynomials[other.operands[0]] != index || other.offset != access.offset ||
              function.accessed_type(other) != function.accessed_type(access));
    };
    return slope != ir::Polynomial({}, 1) || ir::any_statement(loop.regions[0], goes_elsewhere);
  });
}

/// Whether `write` adds to its variable, whose values the loop uses for nothing else.
bool only_adds(const ir::Function& function, const ir::Region& body, const ir::Statement& write) {
  std::map<ir::Id, int> uses;
  std::vector<ir::Id> reads;
  int writes = 0;
  ir::for_each_statement(body, [&](const ir::Statement& statement) {
    for (const ir::Id operand : statement.operands) ++uses[operand];
    if (statement.target != write.target) return;
    if (statement.kind == ir::Kind::read) reads.push_back(statement.results[0]);
    if (statement.kind == ir::Kind::write) ++writes;
  });
  const ir::ValueInfo& sum = function.values[write.operands[0]];
  if (writes != 1 || reads.size() != 1 || uses[reads[0]] != 1 || uses[write.operands[0]] != 1 ||
      sum.origin != ir::Origin::computed)
    return false;
  return sum.op == ir::Op::add ? sum.operands[0] == reads[0] || sum.operands[1] == reads[0]
                               : sum.op == ir::Op::fma && sum.operands[2] == reads[0];
}

}  // namespace

std::optional<std::vector<std::uint32_t>> sums_of_independent_turns(const ir::Function& function,
                                                                    const ir::Statement& loop,
                                                                    Math math) {
  // Under exact math, compilers have been seen to fuse what they vectorise.
  if (math == Math::exact || loop.kind != ir::Kind::counted_loop ||
      function.integer_constant(loop.operands[2]) != 1)
    return {};
  const ir::Region& body = loop.regions[0];
  std::set<std::uint32_t> own;
  std::vector<std::uint32_t> sums;
  const bool is_bound = ir::any_statement(body, [&](const ir::Statement& statement) {
    if (statement.kind == ir::Kind::declare) own.insert(statement.target);
    if (statement.kind == ir::Kind::write && !own.contains(statement.target)) {
      sums.push_back(statement.target);
      return (ir::is_float(function.variables[statement.target]) && math != Math::fast) ||
             !only_adds(function, body, statement);
    }
    return statement.is_loop() || statement.is_jump() ||
           ir::has(statement.kind, ir::KindRow::communicates);
  });
  return is_bound || !goes_straight(function, loop) ? std::nullopt : std::optional(sums);
}

}  // namespace crosslane::passes
