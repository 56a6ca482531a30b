#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class AccessLinearizer : public Rewriter {
 public:
  // Literal, since folding is better done once the launch's promises are known.
  explicit AccessLinearizer(const ir::Function& input)
      : Rewriter(input, input, ir::Builder::Mode::literal) {}

 private:
  ir::Id element_of(const ir::Statement& access) {
    std::optional<ir::Id> sum;
    for (std::size_t axis = access.axes; axis-- > 0;) {
      const ir::Amount& stride = in.memories[access.target].axes[axis].stride;
      ir::Id term = out.convert(operand(access, axis), ir::Type::i64);
      if (stride != ir::Amount{1}) term = out.binary(ir::Op::multiply, term, out.amount(stride));
      sum = sum ? out.binary(ir::Op::add, *sum, term) : term;
    }
    return *sum;
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.axes == 0) return copy(statement);
    const int scalars =
        in.memories[statement.target].element_bytes / ir::size_of(in.accessed_type(statement));
    ir::Id index = element_of(statement);
    if (scalars != 1) index = out.with_constant(ir::Op::multiply, index, scalars);
    if (statement.offset != 0) index = out.with_constant(ir::Op::add, index, statement.offset);
    ir::Statement linear = header_of(statement);
    linear.operands.erase(linear.operands.begin() + 1, linear.operands.begin() + linear.axes);
    linear.operands[0] = index;
    linear.axes = 0;
    linear.offset = 0;
    emit(statement, std::move(linear));
  }
};

}  // namespace

ir::Function linearize_accesses(ir::Function function) {
  const auto has_axes = [](const ir::Statement& statement) { return statement.axes > 0; };
  if (ir::any_statement(function.body, has_axes)) function = AccessLinearizer(function).run();
  for (ir::Memory& memory : function.memories) {
    memory.axes.clear();
    memory.element_bytes = 0;
  }
  return function;
}

}  // namespace crosslane::passes
