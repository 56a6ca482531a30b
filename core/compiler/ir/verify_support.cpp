#include "core/compiler/ir/verify.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

namespace crosslane::ir {
namespace {

/// Empty if there is nothing of the kind.
std::string_view unsupported_part(const Signature& signature) {
  if (signature.group && signature.group->sized_at_launch)
    return "a group size that the launch gives";
  if (signature.subgroup_width != 0) return "a subgroup width of its own";
  if (std::ranges::any_of(signature.memories, &Memory::sized_at_launch))
    return "shared memory whose size the launch gives";
  if (std::ranges::any_of(signature.memories, &Memory::may_alias))
    return "buffers that may overlap";
  return {};
}

std::string_view unsupported_part(const Function& function, const Statement& statement) {
  if (statement.kind == Kind::subgroup_barrier) return "a subgroup barrier";
  if (statement.kind == Kind::tile_product) return "a tile product";
  if (statement.has_mask()) return "a subgroup operation with a mask";
  if (statement.is_volatile) return "a volatile access";
  if (statement.kind == Kind::atomic && is_half(function.accessed_type(statement)))
    return "an atomic operation on 16-bit floats";
  if (statement.kind == Kind::compute && is_half(function.type(statement.operands[0])) &&
      !has(statement.op, OpRow::retypes))
    return "arithmetic on 16-bit floats";
  return {};
}

void refuse_part(Location where, std::string_view part) {
  if (part.empty()) return;
  throw UnavailableError(explain(where, fmt::format("no backend runs a kernel with {}", part)));
}

}  // namespace

void verify_support(const Function& function) {
  refuse_part(function.where, unsupported_part(function));
  for_each_statement(function.body, [&](const Statement& statement) {
    refuse_part(statement.where, unsupported_part(function, statement));
  });
}

}  // namespace crosslane::ir
