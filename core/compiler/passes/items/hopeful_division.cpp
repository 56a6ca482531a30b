#include "core/compiler/passes/items/hopeful_division.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

namespace crosslane::passes {
namespace {

/// A load that follows from a wrong quotient could go anywhere.
bool steers_a_load(const ir::Function& function, const ir::Statement& loop) {
  std::set<ir::Id> doubtful;
  std::set<std::uint32_t> doubtful_variables;
  bool found = false;
  const std::function<void(const ir::Region&, bool)> walk = [&](const ir::Region& region,
                                                                bool is_in_doubt) {
    for (const ir::Statement& statement : region) {
      const bool is_doubtful =
          is_in_doubt || HopefulDivision::takes(function, statement) ||
          (statement.kind == ir::Kind::read && doubtful_variables.contains(statement.target)) ||
          std::ranges::any_of(statement.operands, [&](ir::Id id) { return doubtful.contains(id); });
      for (const ir::Region& arm : statement.regions) walk(arm, is_doubtful);
      if (!is_doubtful) continue;
      doubtful.insert(statement.results.begin(), statement.results.end());
      if (statement.kind == ir::Kind::write || statement.kind == ir::Kind::declare)
        doubtful_variables.insert(statement.target);
      found = found || statement.is_access();
    }
  };
  for (std::size_t known = SIZE_MAX;
       std::exchange(known, doubtful_variables.size()) != doubtful_variables.size();)
    walk(loop.regions[0], false);
  return found;
}

}  // namespace

bool HopefulDivision::suits(const ir::Function& function, const ir::Statement& loop) {
  return ir::holds_within(loop,
                          [&](const ir::Statement& inner) { return takes(function, inner); }) &&
         !ir::contains(loop, ir::Kind::store) && !ir::contains(loop, ir::Kind::atomic) &&
         !steers_a_load(function, loop);
}

ir::Id HopefulDivision::is_between(ir::Id x, double least, double most) {
  const ir::Id is_above = out_.binary(ir::Op::less_equal, number(least), x);
  return out_.binary(ir::Op::bit_and, is_above, out_.binary(ir::Op::less_equal, x, number(most)));
}

void HopefulDivision::require(ir::Id condition) {
  out_.write(is_right_, out_.binary(ir::Op::bit_and, out_.read(is_right_), condition));
}

// Markstein's steps: a reciprocal to the last bit, and a quotient corrected by its exact residual.
ir::Id HopefulDivision::quotient(ir::Id a, ir::Id b) {
  using ir::Op;
  // Within these, no quotient overflows and no residual is denormal.
  constexpr double least = 0x1p-60;
  constexpr double most = 0x1p60;
  require(is_between(apply(Op::abs, {b}), least, most));
  const ir::Id estimate = apply(Op::fast_divide, {number(1), b});
  const ir::Id reciprocal = apply(Op::fma, {estimate, residual(number(1), b, estimate), estimate});
  if (a == number(1)) return reciprocal;

  const ir::Id is_zero = out_.binary(Op::equal, a, number(0));
  require(out_.binary(Op::bit_or, is_zero, is_between(apply(Op::abs, {a}), least, most)));
  const ir::Id first = apply(Op::multiply, {a, reciprocal});
  // The correction would lose the sign of a zero.
  return out_.select(is_zero, first, apply(Op::fma, {reciprocal, residual(a, b, first), first}));
}

ir::Id HopefulDivision::root(ir::Id x) {
  using ir::Op;
  require(is_between(x, 0x1p-100, 0x1p126));
  const ir::Id estimate = apply(Op::rsqrt_estimate, {x});
  const ir::Id first = apply(Op::multiply, {x, estimate});
  const ir::Id half = apply(Op::multiply, {estimate, number(0.5)});
  return apply(Op::fma, {residual(x, first, first), half, first});
}

}  // namespace crosslane::passes
