#include "backends/check/schedule.hpp"

#include "core/compiler/ir/type.hpp"

#include <numbers>
#include <numeric>

namespace crosslane::check {

Turns::Turns(Schedule schedule, std::uint64_t count) : count_(count) {
  if (schedule == Schedule::reversed) first_ = step_ = count - 1;
  if (schedule != Schedule::shuffled) return;
  // Steps of the golden section keep neighbours far apart.
  first_ = count / 2;
  step_ = static_cast<std::uint64_t>(static_cast<double>(count) / std::numbers::phi);
  while (std::gcd(step_, count) != 1) ++step_;
}

std::uint64_t Turns::operator[](std::uint64_t turn) const {
  return static_cast<std::uint64_t>((first_ + ir::Int128{turn} * step_) % count_);
}

}  // namespace crosslane::check
