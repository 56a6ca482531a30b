#pragma once

#include "core/compiler/ir/function.hpp"

namespace crosslane::emit {

/// What a generated kernel takes, in order: the buffers that it touches, then the scalars it reads.
struct Parameters {
  struct Buffer {
    std::uint32_t memory;
    std::uint32_t argument;
  };
  struct Scalar {
    std::uint32_t slot;
    ir::Type type;
  };

  std::vector<Buffer> buffers;
  std::vector<Scalar> scalars;
};

Parameters parameters_of(const ir::Function& function);

/// The kernel's name as an identifier that no language reserves.
std::string entry_name(const ir::Signature& signature);

}  // namespace crosslane::emit
