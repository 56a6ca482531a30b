#pragma once

#include "backends/check/frame.hpp"

namespace crosslane::check {

/// Watches a dispatch, and changes nothing in it.
class Observer : public backend::Interface {
 public:
  virtual void begin_group() {}
  /// These items, at least one, are about to run the statement. Its index may be out of bounds.
  virtual void before(const ir::Statement& statement, const Items& items) = 0;
  /// A branch, or a counted loop's test, has sent the items two ways.
  virtual void parted(const ir::Statement& /*statement*/, const Items& /*some*/,
                      const Items& /*others*/) {}
};

/// Runs a dispatch on the calling thread, group after group, with the items of each in lockstep.
/// Throws `FindingError` for an access out of bounds.
void interpret(Frame& frame, const std::vector<Observer*>& observers);

}  // namespace crosslane::check
