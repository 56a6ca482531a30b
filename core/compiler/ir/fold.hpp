#pragma once

#include "core/compiler/ir/builder.hpp"

namespace crosslane::ir {

/// A simpler value that equals the computation `value`, built if need be; or nothing.
/// Floating-point arithmetic is never rearranged.
std::optional<Id> fold(Builder& builder, const ValueInfo& value, std::size_t operand_count);

}  // namespace crosslane::ir
