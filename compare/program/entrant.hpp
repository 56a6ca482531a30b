#pragma once

#include "compare/program/runner.hpp"

namespace crosslane::tool::programs {

/// What became of a program when it was offered one device.
struct Entrant {
  std::string device;
  /// The run that was checked. A timed one that fails gives it its status.
  Outcome checked;
  std::vector<Outcome> timed;
  /// Whether the program names this device in just the words in which it is offered.
  bool spells_out_device = false;

  /// Nothing if what it read back was held against nothing.
  std::optional<compare::Verdict> verdict;
  /// Why it is wrong, if it is, and the kernel that this starts with.
  std::string difference;
  std::string culprit;
  std::vector<std::string> notes;
};

}  // namespace crosslane::tool::programs
