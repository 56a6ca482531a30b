#include "core/compiler/ir/variance.hpp"
#include "core/compiler/passes/passes.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace crosslane::passes {

int widening_factor(const ir::Function& function) {
  // Loops and atomics want many threads more than wide accesses; the rest cannot be interleaved.
  const auto rules_out = [&](const ir::Statement& statement) {
    return statement.is_loop() || statement.is_jump() || statement.kind == ir::Kind::atomic ||
           (statement.is_access() &&
            function.memories[statement.target].space == ir::Space::per_item);
  };
  if (ir::any_statement(function.body, rules_out)) return 1;

  // So much arithmetic hides the accesses, and NVRTC's time grows with the square of its length.
  constexpr std::size_t most_statements = 1500;
  if (function.body.size() > most_statements) return 1;

  const ir::Variance variance = ir::analyse_lanes(function, ir::widest_access);
  const auto moves_with_item = [&](const ir::Statement& statement) {
    return statement.is_access() &&
           function.memories[statement.target].space == ir::Space::global &&
           !variance.values[statement.operands[0]].uniform();
  };

  int factor = 0;
  for (const ir::Statement& statement : function.body) {
    if (!ir::holds_within(statement, moves_with_item)) continue;
    if (!statement.is_access() || !function.memories[statement.target].aligned) return 1;
    const ir::Id index = statement.operands[0];
    const ir::Shape& shape =
        variance.values[ir::split_constant(function, index).base.value_or(index)];
    if (shape.varying && statement.kind == ir::Kind::load) continue;  // A gather is no worse off.
    if (shape.varying || shape.stride < 0) return 1;
    const int size = ir::size_of(function.accessed_type(statement));
    std::int64_t item_bytes = shape.stride * size;
    // Small elements with an odd stride, as in RGB, take several loads to end on a whole one.
    if (size < 4 && statement.kind == ir::Kind::load && shape.stride < 4) {
      item_bytes = std::gcd(item_bytes, ir::widest_access);
    }
    const auto wanted =
        static_cast<unsigned>(std::max<std::int64_t>(ir::widest_access / item_bytes, 1));
    const int allowed =
        static_cast<int>(std::min(std::bit_floor(wanted), 1U << std::min(shape.base_zero_bits, 4)));
    factor = factor == 0 ? allowed : std::min(factor, allowed);
  }
  return std::max(factor, 1);
}

}  // namespace crosslane::passes
