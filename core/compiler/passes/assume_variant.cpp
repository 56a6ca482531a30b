#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>
#include <bit>

namespace crosslane::passes {

ir::Function assume_variant(const ir::Function& function, const Variant& variant) {
  const auto zero_bits = [](int bytes) { return std::countr_zero(static_cast<unsigned>(bytes)); };
  ir::Signature signature = function;
  if (variant.small) signature.position_limit = small_limit;
  for (ir::ScalarArgument& scalar : signature.scalars) {
    if (scalar.role == ir::Role::user) continue;
    scalar.facts = {0, signature.position_limit};
    if (scalar.role == ir::Role::pitch && variant.aligned) {
      scalar.facts.zero_bits =
          std::max(zero_bits(ir::widest_access) - zero_bits(scalar.element_bytes), 0);
    }
  }
  for (std::size_t k = 0; k < std::min(signature.variants.size(), Variant::most_promises); ++k) {
    if (variant.promises[k] == 0) continue;
    const ir::Facts promised = signature.variants[k].name == Variant::known_value
                                   ? ir::Facts::of_constant(variant.promises[k])
                                   : signature.variants[k].facts;
    ir::Facts& facts = signature.scalars[signature.variants[k].slot].facts;
    facts = {std::max(facts.min, promised.min), std::min(facts.max, promised.max),
             std::max(facts.zero_bits, promised.zero_bits)};
  }
  // Only y and z have limits that a small launch can reach.
  if (variant.small) signature.scalars[ir::slot::first_group].facts = ir::Facts::of_constant(0);
  for (ir::Memory& memory : signature.memories) {
    if (memory.space == ir::Space::global) memory.aligned = variant.aligned;
  }
  return Rewriter(function, signature).run();
}

}  // namespace crosslane::passes
