#include "core/compiler/ir/loop_rules.hpp"

#include <fmt/core.h>

namespace crosslane::ir {

LoopRules::LoopRules(const Function& function, const Statement& loop)
    : type_(function.type(loop.results[0])),
      counts_down_(function.counts_down(loop)),
      has_jumps_out_(contains(loop, Kind::break_loop) || contains(loop, Kind::exit_kernel)) {}

std::string LoopRules::fault(const std::array<Bits, 3>& bounds) const {
  const Int128 begin = integer_value(type_, bounds[0]);
  const Int128 end = integer_value(type_, bounds[1]);
  const Int128 step = integer_value(type_, bounds[2]);
  if (!counts_down_ && (step < 0 ? begin != end : step == 0 && begin < end)) {
    return fmt::format(
        "the loop from {} to {} has the step {}; a traced step must be positive, and only a host "
        "number counts down",
        begin, end, step);
  }
  if (has_jumps_out_ || (counts_down_ ? begin <= end : begin >= end)) return {};
  const Int128 after = begin + ((end - begin + (counts_down_ ? 1 : -1)) / step + 1) * step;
  if (after >= lowest(type_) && after <= highest(type_)) return {};
  return fmt::format(
      "the loop from {} to {} in steps of {} takes its counter to {}, which {} does not hold; give "
      "it bounds of a wider type",
      begin, end, step, after, name_of(type_));
}

}  // namespace crosslane::ir
