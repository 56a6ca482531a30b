#pragma once

#include "core/compiler/ir/function.hpp"

namespace crosslane::vulkan {

/// What a shader takes, as one block of bytes. Memory comes as addresses and not as bindings,
/// whose number, alignment and range have low limits.
struct Arguments {
  struct Address {
    std::uint32_t memory;
    int offset;
  };
  struct Scalar {
    std::uint32_t slot;
    ir::Type type;
    int offset;
  };

  /// Of buffers and tables. The two lists are in the order of their offsets.
  std::vector<Address> addresses;
  std::vector<Scalar> scalars;
  int bytes = 0;
  /// If not, the block is in a buffer, and the only push constant is its address.
  bool are_pushed = true;
};

Arguments arguments_of(const ir::Function& function, int push_constant_bytes);

/// Scalars of fewer than 32 bits are widened.
constexpr int argument_bytes(ir::Type type) { return ir::size_of(type) == 8 ? 8 : 4; }

/// Whether the kernel needs its subgroups full, and of the width in the traits.
bool uses_subgroups(const ir::Function& function);

}  // namespace crosslane::vulkan
