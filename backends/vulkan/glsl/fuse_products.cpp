#include "backends/vulkan/glsl/passes.hpp"
#include "backends/vulkan/glsl/soft_float.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::vulkan {
namespace {

class ProductFuser : public passes::Rewriter {
 public:
  ProductFuser(const ir::Function& input, const Fmas& fmas, Math math)
      : Rewriter(input),
        fmas_(fmas),
        may_flush_(math == Math::fast),
        has_other_use_(input.values.size()) {
    ir::for_each_statement(input.body, [&](const ir::Statement& statement) {
      if (is_sum(statement)) return;
      for (const ir::Id used : statement.operands) has_other_use_[used] = true;
    });
  }

 private:
  [[nodiscard]] bool is_sum(const ir::Statement& statement) const {
    return statement.kind == ir::Kind::compute && ir::is_float(in.type(statement.results[0])) &&
           (statement.op == ir::Op::add || statement.op == ir::Op::subtract);
  }

  /// Whether this is a product that fusing does away with.
  [[nodiscard]] bool is_fusable(ir::Id old) const {
    const ir::ValueInfo& value = in.values[old];
    return value.origin == ir::Origin::computed && value.op == ir::Op::multiply &&
           !has_other_use_[old];
  }

  /// A program's own `fma` is correctly rounded, so it takes a slow path near zero.
  void guard_fma(const ir::Statement& statement) {
    const auto term = [&](std::size_t index) { return soft::Term(out, operand(statement, index)); };
    const auto size_bits = [](const soft::Term& x) { return x.bits() & (x.sign_mask() - 1); };
    const soft::Term quick(out,
                           out.compute(ir::Op::fma, term(0).type(), header_of(statement).operands));
    const std::uint64_t largest_denormal = quick.fraction_mask();
    soft::Term is_doubtful = size_bits(quick) < largest_denormal + 2;
    for (std::size_t k = 0; k < 3; ++k)
      is_doubtful = is_doubtful | (size_bits(term(k)) - 1 < largest_denormal);
    const std::uint32_t result = out.declare(quick.id());
    out.if_then(is_doubtful.id(),
                [&] { out.write(result, soft::fma(term(0), term(1), term(2)).id()); });
    define(statement, out.read(result));
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind != ir::Kind::compute) return copy(statement);
    const Fma fma = fmas_[in.type(statement.results[0]) == ir::Type::f64 ? 1 : 0];
    if (statement.op == ir::Op::fma && fma == Fma::flushes) return guard_fma(statement);
    const bool may_fuse = fma == Fma::right || (fma == Fma::flushes && may_flush_);
    if (!may_fuse || !is_sum(statement)) return copy(statement);
    const std::size_t side = is_fusable(statement.operands[1]) ? 1 : 0;
    if (!is_fusable(statement.operands[side])) return copy(statement);
    const ir::ValueInfo& product = in.values[statement.operands[side]];
    std::vector<ir::Id> operands{mapped(product.operands[0]), mapped(product.operands[1]),
                                 operand(statement, 1 - side)};
    if (statement.op == ir::Op::subtract) {
      ir::Id& subtracted = operands[side == 1 ? 0 : 2];
      subtracted = out.compute(ir::Op::negate, product.type, {subtracted});
    }
    define(statement, out.compute(ir::Op::fma, product.type, operands));
  }

  Fmas fmas_;
  bool may_flush_;
  std::vector<bool> has_other_use_;
};

}  // namespace

ir::Function fuse_products(const ir::Function& function, const Fmas& fmas, Math math) {
  return ProductFuser(function, fmas, math).run();
}

}  // namespace crosslane::vulkan
