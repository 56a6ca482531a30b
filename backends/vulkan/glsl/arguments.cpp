#include "backends/vulkan/glsl/arguments.hpp"

#include "core/compiler/emit/parameters.hpp"

#include <set>

namespace crosslane::vulkan {

Arguments arguments_of(const ir::Function& function, int push_constant_bytes) {
  std::set<std::uint32_t> memories;
  ir::for_each_statement(function.body, [&](const ir::Statement& statement) {
    if (!statement.is_access()) return;
    const ir::Space space = function.memories[statement.target].space;
    if (space == ir::Space::global || space == ir::Space::constant)
      memories.insert(statement.target);
  });
  Arguments arguments;
  for (const std::uint32_t memory : memories) {
    arguments.addresses.push_back({memory, arguments.bytes});
    arguments.bytes += sizeof(std::uint64_t);
  }
  const emit::Parameters parameters = emit::parameters_of(function);
  for (const int bytes : {8, 4}) {
    for (const auto [slot, type] : parameters.scalars) {
      if (argument_bytes(type) != bytes) continue;
      arguments.scalars.push_back({slot, type, arguments.bytes});
      arguments.bytes += bytes;
    }
  }
  arguments.are_pushed = arguments.bytes <= push_constant_bytes;
  return arguments;
}

bool uses_subgroups(const ir::Function& function) {
  return ir::any_statement(function.body, [](const ir::Statement& statement) {
    return statement.kind == ir::Kind::shuffle || statement.kind == ir::Kind::ballot;
  });
}

}  // namespace crosslane::vulkan
