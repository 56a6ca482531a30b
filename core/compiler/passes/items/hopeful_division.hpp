#pragma once

#include "core/compiler/ir/builder.hpp"

namespace crosslane::passes {

/// Correctly rounded quotients and roots of floats, refined from the hardware's estimates without a
/// branch. They are right for operands of ordinary size, and `went_wrong` tells of any others.
///
/// A compiler that rounds correctly branches to a subroutine for those at each operation, which
/// keeps it from overlapping one turn of a loop with the next.
class HopefulDivision {
 public:
  explicit HopefulDivision(ir::Builder& out)
      : out_(out), is_right_(out.declare(out.integer(ir::Type::boolean, 1))) {}

  static bool takes(const ir::Function& function, const ir::Statement& statement) {
    return statement.kind == ir::Kind::compute &&
           (statement.op == ir::Op::divide || statement.op == ir::Op::sqrt) &&
           function.type(statement.results[0]) == ir::Type::f32;
  }

  /// Whether a loop has such operations, and turns that went wrong can be done again.
  static bool suits(const ir::Function& function, const ir::Statement& loop);

  ir::Id quotient(ir::Id a, ir::Id b);
  ir::Id root(ir::Id x);
  ir::Id went_wrong() {
    return out_.compute(ir::Op::bit_not, ir::Type::boolean, {out_.read(is_right_)});
  }

 private:
  ir::Id apply(ir::Op op, std::vector<ir::Id> operands) {
    return out_.compute(op, ir::Type::f32, std::move(operands));
  }
  ir::Id number(double value) { return out_.real(ir::Type::f32, value); }
  /// `c - a * b`, rounded once.
  ir::Id residual(ir::Id c, ir::Id a, ir::Id b) {
    return apply(ir::Op::fma, {apply(ir::Op::negate, {a}), b, c});
  }
  ir::Id is_between(ir::Id x, double least, double most);
  void require(ir::Id condition);

  ir::Builder& out_;
  std::uint32_t is_right_;
};

}  // namespace crosslane::passes
