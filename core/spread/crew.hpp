#pragma once

#include "core/support/fork_mark.hpp"

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace crosslane::spread {

/// A thread for each device of a team, since a CPU device computes in the call that launches.
class Crew {
 public:
  /// The device `lead` works on the calling thread.
  Crew(std::size_t devices, std::size_t lead);
  ~Crew();

  /// Calls `task` for those devices at the same time. Once all are done it throws what one threw.
  void run(std::span<const std::size_t> devices, const std::function<void(std::size_t)>& task);

 private:
  class Hand;

  /// A child of `fork` has none of its parent's threads.
  void forget_inherited_hands();

  std::size_t lead_;
  support::ForkMark process_;
  /// Each starts with its first task.
  std::vector<std::unique_ptr<Hand>> hands_;
};

}  // namespace crosslane::spread
