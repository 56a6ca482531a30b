#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>
#include <map>

namespace crosslane::passes {
namespace {

class AccessLinearizer : public Rewriter {
 public:
  // Literal, since folding is better done once the launch's promises are known.
  explicit AccessLinearizer(const ir::Function& input)
      : Rewriter(input, input, ir::Builder::Mode::literal) {
    ir::for_each_statement(in.body, [&](const ir::Statement& access) {
      if (access.axes < 2) return;
      by_last_index_.emplace(std::ranges::max(access.address().subspan(1, access.axes - 1)),
                             &access);
    });
  }

 private:
  ir::Id term(const ir::Statement& access, std::size_t axis) {
    const ir::Amount& stride = in.memories[access.target].axes[axis].stride;
    const ir::Id index = out.convert(operand(access, axis), ir::Type::i64);
    return stride == ir::Amount{1} ? index
                                   : out.binary(ir::Op::multiply, index, out.amount(stride));
  }

  ir::Id row_start(const ir::Statement& access) {
    const auto [start, is_new] = row_starts_.try_emplace(&access);
    if (!is_new) return start->second;
    ir::Id sum = term(access, access.axes - 1);
    for (std::size_t axis = access.axes - 2; axis > 0; --axis)
      sum = out.binary(ir::Op::add, sum, term(access, axis));
    return start->second = sum;
  }

  ir::Id element_of(const ir::Statement& access) {
    if (access.axes == 1) return term(access, 0);
    const ir::Id start = row_start(access);
    return out.binary(ir::Op::add, start, term(access, 0));
  }

  /// A row's start follows its indices, which keeps it out of the loops along the row.
  void start_rows_after(const ir::Statement& computation) {
    const auto [first, end] = by_last_index_.equal_range(computation.results[0]);
    for (auto entry = first; entry != end; ++entry) row_start(*entry->second);
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind == ir::Kind::compute) {
      copy(statement);
      return start_rows_after(statement);
    }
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

  /// The accesses with several axes, by the youngest of their indices but x.
  std::multimap<ir::Id, const ir::Statement*> by_last_index_;
  std::map<const ir::Statement*, ir::Id> row_starts_;
};

}  // namespace

ir::Function linearize_accesses(ir::Function function) {
  const auto has_axes = [](const ir::Statement& statement) { return statement.axes > 0; };
  if (ir::any_statement(function.body, has_axes)) function = AccessLinearizer(function).run();
  return function;
}

}  // namespace crosslane::passes
