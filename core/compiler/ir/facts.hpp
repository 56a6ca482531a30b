#pragma once

#include "core/compiler/ir/operations.hpp"

#include <span>

namespace crosslane::ir {

/// What is certain about an integer or a bool, in every item that computes it.
struct Facts {
  Int128 min = 0;
  Int128 max = 0;
  /// It is a multiple of 2 to this power.
  int zero_bits = 0;
  /// The operation that made it did not wrap around.
  bool exact = false;

  static Facts any(Type type);
  static Facts of_constant(Int128 number);

  [[nodiscard]] bool fits(Type type) const { return min >= lowest(type) && max <= highest(type); }
  [[nodiscard]] bool allows(Int128 number) const { return min <= number && number <= max; }
  bool operator==(const Facts&) const = default;
};

/// The facts of an integer or bool result, from those of its integer or bool operands.
Facts derive_facts(Op op, Type result, std::span<const Facts> operands);

/// The facts of a counted loop's counter, within the loop's body.
Facts counter_facts(Type type, const Facts& begin, const Facts& end, const Facts& step);

}  // namespace crosslane::ir
