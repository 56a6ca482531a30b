#pragma once

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/ir/function.hpp"

namespace crosslane::ir {

/// What the language asks of the numbers that a counted loop gets when it runs.
class LoopRules {
 public:
  LoopRules(const Function& function, const Statement& loop);

  /// How a loop with this begin, end and step breaks them; empty if it does not.
  [[nodiscard]] std::string fault(const std::array<Bits, 3>& bounds) const;

  [[nodiscard]] bool has_jumps_out() const { return has_jumps_out_; }

 private:
  Type type_;
  bool counts_down_;
  bool has_jumps_out_;
};

}  // namespace crosslane::ir
