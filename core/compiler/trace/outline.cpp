#include "core/compiler/passes/passes.hpp"
#include "core/compiler/trace/trace.hpp"

namespace crosslane::builder {

Outline outline(const Kernel& kernel, std::string_view fixed) {
  const ir::Function function =
      passes::linearize_accesses(trace::trace_kernel(*kernel.definition(), fixed, {}).function);
  Outline found{.array_bytes = ir::bytes_in(function, ir::Space::constant) +
                               ir::bytes_in(function, ir::Space::per_item),
                .knows_its_place = function.group.has_value()};
  ir::for_each_statement(function.body, [&](const ir::Statement& statement) {
    ++found.statements;
    for (const ir::Id operand : statement.operands)
      found.knows_its_place |= function.values[operand].origin == ir::Origin::item;
  });
  return found;
}

}  // namespace crosslane::builder
