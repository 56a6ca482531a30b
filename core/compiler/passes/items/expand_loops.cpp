#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace crosslane::passes {
namespace {

class LoopExpander : public Rewriter {
 public:
  LoopExpander(const ir::Function& input, int most_statements)
      : Rewriter(input), most_expanded_(most_statements), left_(most_statements) {}

 private:
  static constexpr ir::Int128 most_turns = 32;

  /// Absent unless the bounds are constants, all turns run to their end, and its hint allows it.
  [[nodiscard]] std::optional<ir::Int128> turns_of(const ir::Statement& loop) const {
    if (loop.kind != ir::Kind::counted_loop || loop.unroll == 1) return {};
    if (std::ranges::any_of(loop.regions[0], ir::jumps_out)) return {};
    const auto begin = in.integer_constant(loop.operands[0]);
    const auto end = in.integer_constant(loop.operands[1]);
    const auto step = in.integer_constant(loop.operands[2]);
    if (!begin || !end || step.value_or(0) == 0) return {};
    const auto turns =
        std::max<ir::Int128>((*end - *begin + *step - (*step > 0 ? 1 : -1)) / *step, 0);
    if (loop.unroll != 0 && loop.unroll < turns) return {};
    return turns;
  }

  /// More than `most_expanded_` if a loop would remain.
  [[nodiscard]] ir::Int128 expanded_length(const ir::Statement& statement) const {
    ir::Int128 length = 0;
    for (const ir::Region& region : statement.regions) {
      for (const ir::Statement& inner : region) length += expanded_length(inner);
    }
    if (!statement.is_loop()) return length + 1;
    const ir::Int128 turns = turns_of(statement).value_or(most_turns + 1);
    return std::min(turns > most_turns ? most_expanded_ + 1 : turns * length, most_expanded_ + 1);
  }

  void read_table(const ir::Statement& load) {
    const std::string& table = in.memories[load.target].contents;
    const ir::Type type = in.accessed_type(load);
    const ir::Int128 start =
        (out.function().integer_constant(operand(load, 0)).value_or(-1) + load.offset) *
        ir::size_of(type);
    if (!out.function().integer_constant(operand(load, 0)) || start < 0 ||
        start + ir::size_of(type) > std::ssize(table))
      return copy(load);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &table[static_cast<std::size_t>(start)],
                static_cast<std::size_t>(ir::size_of(type)));
    define(load, out.leaf(ir::Origin::constant, type, ir::normalize(type, bits)));
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind == ir::Kind::load &&
        in.memories[statement.target].space == ir::Space::constant)
      return read_table(statement);
    if (!statement.is_loop()) return copy(statement);
    const ir::Int128 length = expanded_length(statement);
    // Within a loop that is itself being expanded, all is paid for.
    if (!is_expanding_ && length > left_) return copy(statement);
    const bool is_outermost = !std::exchange(is_expanding_, true);
    if (is_outermost) left_ -= length;
    const ir::Int128 step = in.integer_constant(statement.operands[2]).value_or(0);
    for (ir::Int128 turn = 0; turn < turns_of(statement).value_or(0); ++turn) {
      define(statement, out.with_constant(ir::Op::add, operand(statement, 0), turn * step));
      rewrite_region(statement.regions[0]);
    }
    is_expanding_ = !is_outermost;
  }

  ir::Int128 most_expanded_;
  ir::Int128 left_;
  bool is_expanding_ = false;
};

}  // namespace

ir::Function expand_loops(const ir::Function& function, int most_statements) {
  return LoopExpander(function, most_statements).run();
}

}  // namespace crosslane::passes
