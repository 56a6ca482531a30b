#pragma once

#include "core/compiler/ir/operations.hpp"

namespace crosslane::ir {

using Bits = std::uint64_t;

/// The meaning of every operation, on normalised bits. `operand` is the type of the first operand.
Bits evaluate(Op op, Type result, Type operand, const std::array<Bits, 3>& operands);

/// What an atomic operation leaves in an element that held `old`.
Bits evaluate_atomic(AtomicOp op, Type type, Bits old, Bits first, Bits second);

/// The bits of `number`, rounded to a float type.
Bits float_bits(Type type, double number);

double float_value(Type type, Bits bits);

}  // namespace crosslane::ir
