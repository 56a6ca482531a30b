#include "core/compiler/emit/parameters.hpp"

#include <algorithm>
#include <set>

namespace crosslane::emit {

Parameters parameters_of(const ir::Function& function) {
  std::set<std::uint32_t> memories;
  std::set<std::uint32_t> slots;
  ir::for_each_statement(function.body, [&](const ir::Statement& statement) {
    if (statement.is_access()) memories.insert(statement.target);
    for (const ir::Id operand : statement.operands) {
      const ir::ValueInfo& value = function.values[operand];
      if (value.origin == ir::Origin::scalar_argument)
        slots.insert(static_cast<std::uint32_t>(value.payload));
    }
  });
  Parameters parameters;
  for (const std::uint32_t index : memories) {
    const ir::Memory& memory = function.memories[index];
    if (memory.space == ir::Space::global) parameters.buffers.push_back({index, memory.argument});
  }
  for (const std::uint32_t slot : slots)
    parameters.scalars.push_back({slot, function.scalars[slot].type});
  return parameters;
}

std::string entry_name(const ir::Signature& signature) {
  // Some drivers make a file name of it.
  constexpr std::size_t longest = 48;
  std::string name = "xl_" + signature.name.substr(0, longest);
  const auto is_unsafe = [](char c) {
    return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9');
  };
  std::ranges::replace_if(name, is_unsafe, '_');
  return name;
}

}  // namespace crosslane::emit
