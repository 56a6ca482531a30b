#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

/// An index up to `small_limit`, less an offset up to this, still fits 32 bits.
constexpr std::int64_t largest_offset = std::int64_t{1} << 24;

/// Gives each i64 value a twin that holds its low half, and uses the twin wherever that is
/// enough. Whichever of the two is not needed is dead code afterwards.
class IndexNarrower : public Rewriter {
 public:
  IndexNarrower(const ir::Function& input, bool small_buffers)
      : Rewriter(input), small_buffers_(small_buffers), twins_(input.values.size()) {}

 private:
  [[nodiscard]] bool is_wide(ir::Id old) const { return in.type(old) == ir::Type::i64; }
  [[nodiscard]] bool fits(ir::Id old) const {
    return is_wide(old) && in.facts(old).fits(ir::Type::i32);
  }
  [[nodiscard]] bool operands_fit(const ir::Statement& statement) const {
    return std::ranges::all_of(statement.operands, [&](ir::Id old) { return fits(old); });
  }

  ir::Id low(ir::Id old) {
    if (!is_wide(old)) return mapped(old);
    const std::optional<ir::Id> twin = twins_[old];
    return twin ? *twin : out.convert(mapped(old), ir::Type::i32);
  }

  std::vector<ir::Id> low_operands(const ir::Statement& statement) {
    std::vector<ir::Id> operands = statement.operands;
    for (ir::Id& old : operands) old = low(old);
    return operands;
  }

  [[nodiscard]] bool works_on_small_values(const ir::Statement& statement) const {
    const ir::Op op = statement.op;
    if (!operands_fit(statement)) return false;
    if (op == ir::Op::shift_right) {
      const ir::Facts& count = in.facts(statement.operands[1]);
      return count.min >= 0 && count.max < 32;
    }
    return op == ir::Op::divide || op == ir::Op::remainder || op == ir::Op::min ||
           op == ir::Op::max;
  }

  void rewrite_computation(const ir::Statement& statement) {
    const ir::Id result = statement.results[0];
    const ir::Type type = in.type(result);
    const ir::Op op = statement.op;
    const ir::Id first = statement.operands[0];
    const bool truncates = op == ir::Op::convert && ir::is_integer(type) && ir::size_of(type) <= 4;
    if (truncates ||
        ((ir::is_comparison(op) || op == ir::Op::convert) && operands_fit(statement))) {
      return define(statement, out.compute(op, type, low_operands(statement)));
    }
    copy(statement);
    if (!is_wide(result)) return;
    if (op == ir::Op::convert && !ir::is_float(in.type(first))) {
      twins_[result] = out.convert(mapped(first), ir::Type::i32);
    } else if (ir::has(op, ir::OpRow::modular) ||
               (fits(result) && works_on_small_values(statement))) {
      twins_[result] = out.compute(op, ir::Type::i32, low_operands(statement));
      if (fits(result)) define(statement, out.convert(low(result), ir::Type::i64));
    }
  }

  void rewrite_access(const ir::Statement& statement) {
    ir::Statement header = header_of(statement);
    ir::Id& index = header.operands[0];
    if (small_buffers_ || in.memories[statement.target].space != ir::Space::global) {
      index = low(statement.operands[0]);
    }
    const ir::Sum sum = ir::split_constant(out.function(), index);
    if (sum.offset > -largest_offset && sum.offset < largest_offset) {
      index = sum.base ? *sum.base : out.integer(out.type(index), 0);
      header.offset += static_cast<std::int64_t>(sum.offset);
    }
    emit(statement, std::move(header));
  }

  [[nodiscard]] bool counts_within_32_bits(const ir::Statement& loop) const {
    const ir::Facts& end = in.facts(loop.operands[1]);
    const ir::Facts& step = in.facts(loop.operands[2]);
    return operands_fit(loop) &&
           ir::Facts{end.min + step.min, end.max + step.max}.fits(ir::Type::i32);
  }

  void rewrite_small_loop(const ir::Statement& loop) {
    ir::Statement header = header_of(loop);
    header.operands = low_operands(loop);
    const ir::Id counter = out.open(std::move(header));
    twins_[loop.results[0]] = counter;
    define(loop, out.convert(counter, ir::Type::i64));
    rewrite_region(loop.regions[0]);
    out.close();
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind == ir::Kind::compute) return rewrite_computation(statement);
    if (statement.is_access()) return rewrite_access(statement);
    if (statement.kind == ir::Kind::counted_loop && counts_within_32_bits(statement)) {
      return rewrite_small_loop(statement);
    }
    copy(statement);
  }

  bool small_buffers_;
  std::vector<std::optional<ir::Id>> twins_;
};

}  // namespace

ir::Function narrow_indices(const ir::Function& function, bool small_buffers) {
  return IndexNarrower(function, small_buffers).run();
}

}  // namespace crosslane::passes
