#pragma once

#include "backends/check/interpreter.hpp"

namespace crosslane::check {

/// An observer that throws `FindingError` for a race, a use of unwritten memory, a division by zero
/// or an access between the rows of a view. No pass may have merged the function's accesses.
std::unique_ptr<Observer> make_inspector(const Frame& frame);

}  // namespace crosslane::check
